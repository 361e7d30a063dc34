// Runs Slurm's own commands. Each function throws Unavailable if they are missing or refuse.
#pragma once

#include <optional>

#include "harness/process/capture.hpp"

namespace opjudge {

// Jobs are known by their names, so that none is missed whenever this process is interrupted.
class SlurmClient {
 public:
  // The user's options for sbatch, which also say which clusters to ask.
  explicit SlurmClient(Strings sbatch_options);

  // The arguments are more options, a script, and its arguments. Returns the job's number.
  std::string submit(const std::string& name, const Strings& arguments) const;
  void submit_command(const std::string& name, const fs::path& log, const Strings& command) const;

  // A name for each task of those jobs that waits or runs. Empty if Slurm does not answer.
  std::optional<Strings> unfinished(const Strings& names) const;
  bool cancel(const std::string& name) const;
  std::size_t largest_array() const;

 private:
  Captured ask(Strings arguments) const;

  Strings sbatch_options_;
  std::string clusters_;  // empty for the local one
};

// For sbatch's --output, in which % begins a pattern.
inline std::string as_slurm_pattern(const fs::path& path) { return replace_all(path, "%", "%%"); }

}  // namespace opjudge
