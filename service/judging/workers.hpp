// Where the service's submissions are judged: on this machine's devices, or on a Slurm cluster.
#pragma once

#include "harness/judge/local_device.hpp"
#include "service/judging/service_state.hpp"

namespace opjudge::service {

struct DeviceReport {
  std::string backend;
  std::string model;     // empty if it is not known
  std::string obstacle;  // why it cannot be used; empty if it can
};

// One thread calls all but `devices`.
class Workers {
 public:
  virtual ~Workers() = default;

  virtual bool has_room_for(const QueuedSubmission& submission, std::size_t running_of_team) = 0;
  // Unless it throws, the submission will be completed or queued again.
  virtual void start(const StoredSubmission& submission) = 0;
  // Called about twice a second.
  virtual void tend() = 0;

  // Starts `opjudge rejudge` on the folder with these flags; its output goes to rejudge_log.
  virtual void begin_rejudge(const Strings& flags) = 0;
  virtual bool is_rejudging() = 0;
  virtual void cancel_rejudge() = 0;

  virtual std::vector<DeviceReport> devices() const = 0;
};

struct WorkerOptions {
  std::optional<int> device;  // empty for all
  Strings rejudge_flags;      // --backend and the like, as `serve` was given them
  Strings sbatch_options;
  DeviceOpener open_device = open_local_device;
};

std::unique_ptr<Workers> local_workers(ServiceState& state, WorkerOptions options);
// Throws Unavailable if Slurm does not answer.
std::unique_ptr<Workers> slurm_workers(ServiceState& state, WorkerOptions options);

inline fs::path rejudge_log(const fs::path& results) { return service_folder(results) / "rejudge.log"; }

// Under the rules that the folder has taken up, since the contest's file may be broken.
inline Strings rejudge_command(const fs::path& results, const WorkerOptions& options, const Strings& flags) {
  static const std::string program = fs::read_symlink("/proc/self/exe");
  Strings command{program, "rejudge", results, "--kept-rules"};
  command.insert(command.end(), options.rejudge_flags.begin(), options.rejudge_flags.end());
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace opjudge::service
