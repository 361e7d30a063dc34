// Runs Slurm's own commands.
#include "harness/queue/slurm_client.hpp"

#include "base/errors.hpp"

namespace opjudge {
namespace {

// The user's SQUEUE_ and SCANCEL_ variables would hide jobs, or change how they are shown.
Captured run_slurm(Strings arguments) {
  const fs::path program = find_program(arguments.at(0));
  if (program.empty()) throw Unavailable("--slurm: " + arguments[0] + " is not on the PATH");
  arguments[0] = program;
  Strings environment = whole_environment();
  std::erase_if(environment, [](const std::string& variable) {
    return variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_") ||
           variable.starts_with("SBATCH_WAIT=") || variable.starts_with("SLURM_ARRAY_TASK_ID=");
  });
  return run_captured({arguments, environment, {}, {}}, Seconds{300});
}

std::string clusters_in(const Strings& options) {
  const char* set = std::getenv("SBATCH_CLUSTERS");
  std::string clusters = set != nullptr ? set : "";
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    const std::string name = option.starts_with("--") ? option.substr(0, option.find('=')) : option.substr(0, 2);
    if (name != "-M" && name != "--clusters" && name != "--cluster") continue;
    if (option != name) {
      clusters = option.substr(name == "-M" ? 2 : name.size() + 1);
    } else if (i + 1 < options.size()) {
      clusters = options[i + 1];
    }
  }
  return clusters;
}

}  // namespace

SlurmClient::SlurmClient(Strings sbatch_options)
    : sbatch_options_(std::move(sbatch_options)), clusters_(clusters_in(sbatch_options_)) {}

Captured SlurmClient::ask(Strings arguments) const {
  if (!clusters_.empty()) arguments.push_back("--clusters=" + clusters_);
  return run_slurm(std::move(arguments));
}

// The user's options come first, so that ours win.
std::string SlurmClient::submit(const std::string& name, const fs::path& folder, std::size_t tasks,
                                const fs::path& script, const fs::path& program) const {
  Strings command{"sbatch"};
  command.insert(command.end(), sbatch_options_.begin(), sbatch_options_.end());
  command.insert(command.end(), {"--parsable", "--job-name=" + name, "--open-mode=append"});
  if (tasks > 1) command.push_back("--array=0-" + std::to_string(tasks - 1));
  // There, % begins a pattern.
  command.push_back("--output=" + replace_all(folder, "%", "%%") + (tasks > 1 ? "/%a.log" : "/0.log"));
  command.insert(command.end(), {script, folder, program});
  const Captured answer = run_slurm(command);
  if (!answer.succeeded()) throw Unavailable("Slurm refused the job: " + shorten(trim(answer.output), 500));
  // Warnings may come before it, and the cluster's name after it.
  return split(split(trim(answer.output), '\n').back(), ';').front();
}

// --all takes in hidden partitions. Some lines are warnings, and the clusters' headings.
std::optional<Strings> SlurmClient::unfinished(const std::string& name) const {
  const Captured queue = ask({"squeue", "--all", "--noheader", "--array", "--name=" + name, "--format=%i"});
  return queue.succeeded() ? std::optional(split(queue.output, '\n')) : std::nullopt;
}

bool SlurmClient::cancel(const std::string& name) const { return ask({"scancel", "--name=" + name}).succeeded(); }

// scontrol takes one cluster.
std::size_t SlurmClient::largest_array() const {
  Strings command{"scontrol", "show", "config"};
  if (!clusters_.empty() && clusters_ != "all")
    command.insert(command.begin() + 1, "--clusters=" + split(clusters_, ',').front());
  const Captured config = run_slurm(command);
  if (!config.succeeded()) throw Unavailable("Slurm does not answer: " + shorten(trim(config.output), 300));
  std::size_t largest = 1001;
  for (const std::string_view key : {"MaxArraySize", "max_array_tasks"}) {
    const std::size_t place = config.output.find(key);
    if (place == std::string::npos) continue;
    const std::size_t limit = std::strtoul(config.output.c_str() + config.output.find('=', place) + 1, nullptr, 10);
    largest = key == "MaxArraySize" ? limit : std::min(largest, limit);
  }
  return largest;
}

}  // namespace opjudge
