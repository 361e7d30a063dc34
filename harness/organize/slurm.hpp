// Spreads a batch over a Slurm cluster, as a job array of shards that write to one shared folder.
#pragma once

#include "harness/organize/batch.hpp"
#include "harness/organize/tree.hpp"

namespace opjudge {

struct SlurmBatch {
  Strings command;  // an `opjudge score`, to which each task adds its --shard
  Strings sbatch_options;
  std::size_t tasks = 1;  // fewer if the cluster's MaxArraySize demands it
  fs::path results;
};

// Waits for the array, and submits lost tasks again. SIGINT, SIGTERM and SIGHUP
// cancel the jobs before they end this process.
BatchResult score_on_slurm(const SlurmBatch& jobs, const Batch& batch, const std::vector<TeamFiles>& entries,
                           Observer& observer);

}  // namespace opjudge
