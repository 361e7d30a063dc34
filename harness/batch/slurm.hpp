// Spreads a batch over a Slurm cluster, as a job array of shards that write to one shared folder.
#pragma once

#include "base/files.hpp"
#include "harness/batch/observer.hpp"

namespace opjudge {

struct SlurmBatch {
  Strings command;  // an `opjudge score`, to which each task adds its --shard
  Strings sbatch_options;
  std::size_t tasks = 1;  // fewer if the cluster's MaxArraySize demands it
  fs::path results;
};

// Waits for the array, and submits lost tasks again. Returns whether all succeeded. SIGINT, SIGTERM and SIGHUP
// cancel the jobs before they end this process.
bool run_on_slurm(const SlurmBatch& batch, Observer& observer);

}  // namespace opjudge
