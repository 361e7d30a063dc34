// Runs Slurm's own commands. Each function throws Unavailable if they are missing or refuse.
#pragma once

#include <optional>

#include "harness/sandbox/process/capture.hpp"

namespace opjudge {

// Jobs are known by their names, so that none is missed whenever this process is interrupted.
class SlurmClient {
 public:
  // The user's options for sbatch, which also say which clusters to ask.
  explicit SlurmClient(Strings sbatch_options);

  // Runs `script FOLDER PROGRAM` in so many tasks, whose logs are FOLDER/N.log. A single one is no job array.
  // Returns the job's number.
  std::string submit(const std::string& name, const fs::path& folder, std::size_t tasks, const fs::path& script,
                     const fs::path& program) const;

  // The ids of the tasks of that name that wait or run. Empty if Slurm does not answer.
  std::optional<Strings> unfinished(const std::string& name) const;
  bool cancel(const std::string& name) const;
  std::size_t largest_array() const;  // 0 if the cluster allows none

 private:
  Captured ask(Strings arguments) const;

  Strings sbatch_options_;
  std::string clusters_;  // empty for the local one
};

}  // namespace opjudge
