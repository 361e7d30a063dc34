// One task of a Slurm job: what the driver asks of it in a file, and how it is carried out on a node.
#pragma once

#include "harness/queue/workers.hpp"

namespace opjudge {

// The task makes one try at what is due in its histories, under the rules that the folder has taken up.
struct SlurmTask {
  fs::path results;
  DriverSettings settings;
  bool unconfined = false;
};

void write_slurm_task(const fs::path& file, const SlurmTask& task);

// Returns whether the judge did its part. Throws InputError for a file that is damaged.
bool run_slurm_task(const fs::path& file, const Profiling& profile, Observer& observer);

}  // namespace opjudge
