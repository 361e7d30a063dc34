// Spreads a batch over a Slurm cluster.
#include "harness/organize/slurm.hpp"

#include <fmt/format.h>

#include <csignal>
#include <numeric>
#include <set>

#include "harness/judge/seed.hpp"
#include "harness/process/capture.hpp"
#include "harness/process/layout.hpp"

namespace opjudge {
namespace {

Captured slurm(Strings arguments) {
  const fs::path program = find_program(arguments.at(0));
  if (program.empty()) throw Unavailable("--slurm: " + arguments[0] + " is not on the PATH");
  arguments[0] = program;
  return run_captured({arguments, whole_environment(), {}, {}}, Seconds{300});
}

std::size_t largest_array() {
  const Captured config = slurm({"scontrol", "show", "config"});
  if (!config.succeeded()) throw Unavailable("Slurm does not answer: " + shorten(trim(config.output), 300));
  std::size_t largest = 1001;
  for (const std::string_view key : {"MaxArraySize", "max_array_tasks"}) {
    const std::size_t place = config.output.find(key);
    if (place == std::string::npos) continue;
    const std::size_t limit = std::strtoul(config.output.c_str() + config.output.find('=', place) + 1, nullptr, 10);
    largest = key == "MaxArraySize" ? limit : std::min(largest, limit);
  }
  if (largest == 0)
    throw Unavailable("this cluster allows no job arrays; start `score --shard I/N` in ordinary jobs");
  return largest;
}

// The jobs of one batch, known by a name of their own, so that none is missed whenever this process is interrupted.
class Jobs {
 public:
  Jobs(const SlurmBatch& batch, Observer& observer)
      : batch_(batch),
        observer_(observer),
        tasks_(std::min(batch.tasks, largest_array())),
        folder_(fs::absolute(batch.results) / "slurm" / name_) {
    fs::create_directories(folder_);
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals_, signal);
    sigprocmask(SIG_BLOCK, &signals_, &old_signals_);
  }
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() { sigprocmask(SIG_SETMASK, &old_signals_, nullptr); }

  bool run() {
    std::vector<std::size_t> left(tasks_);
    std::iota(left.begin(), left.end(), 0);
    for (int round = 0; round < 3 && !left.empty(); ++round) {
      submit(left);
      wait();
      std::erase_if(left, [&](std::size_t task) { return status_of(task) == "0"; });
      for (const std::size_t task : left) {
        const std::string status = status_of(task);
        const std::string log = (folder_ / fmt::format("{}.log", task)).string();
        if (status == "2")
          throw InputError(fmt::format("a task refused its input, as {} says: {}", log,
                                       shorten(trim(read_if_present(log)), 500)));
        observer_.warn(fmt::format("task {} {}; its log is {}", task,
                                   status.empty() ? "was lost" : "ended with status " + status, log));
      }
    }
    return left.empty();
  }

 private:
  fs::path status_file(std::size_t task) const { return folder_ / fmt::format("{}.status", task); }
  std::string status_of(std::size_t task) const { return std::string(trim(read_if_present(status_file(task)))); }

  // The user's options come first, so that ours win.
  void submit(const std::vector<std::size_t>& tasks) const {
    for (const std::size_t task : tasks) fs::remove(status_file(task));
    Strings arguments{"sbatch"};
    arguments.insert(arguments.end(), batch_.sbatch_options.begin(), batch_.sbatch_options.end());
    arguments.insert(arguments.end(),
                     {"--parsable", "--job-name=" + name_, fmt::format("--array={}", fmt::join(tasks, ",")),
                      "--open-mode=append", "--output=" + replace_all(folder_, "%", "%%") + "/%a.log",
                      layout::share() / "slurm/task.sh", folder_, std::to_string(tasks_)});
    arguments.insert(arguments.end(), batch_.command.begin(), batch_.command.end());
    const Captured answer = slurm(arguments);
    if (!answer.succeeded()) throw Unavailable("Slurm refused the job: " + shorten(trim(answer.output), 500));
    observer_.note(fmt::format("submitted {} of {} tasks as job {}", tasks.size(), tasks_, trim(answer.output)));
  }

  // A controller that does not answer may be restarting, and its jobs go on meanwhile.
  void wait() const {
    for (long pause_ms = 250;; pause_ms = std::min(pause_ms * 11 / 10, 10'000L)) {
      const timespec pause{pause_ms / 1000, pause_ms % 1000 * 1'000'000};
      if (const int signal = sigtimedwait(&signals_, nullptr, &pause); signal > 0) cancel(signal);
      const Captured queue = slurm({"squeue", "--noheader", "--array", "--name=" + name_, "--format=%T"});
      const std::string_view states = trim(queue.output);
      if (queue.succeeded() && states.empty()) return;
      const auto left = static_cast<double>(split(states, '\n').size());
      observer_.progress(
          1 - left / static_cast<double>(tasks_),
          queue.succeeded() ? fmt::format("{} tasks are running or waiting", left) : "Slurm does not answer");
    }
  }

  [[noreturn]] void cancel(int signal) const {
    const bool cancelled = slurm({"scancel", "--name=" + name_}).succeeded();
    observer_.note(cancelled ? "cancelled the jobs; the same command goes on from here"
                             : "the jobs could not be cancelled; try scancel --name=" + name_);
    std::_Exit(128 + signal);
  }

  const SlurmBatch& batch_;
  Observer& observer_;
  std::string name_ = "opjudge-" + fresh_seed().substr(0, 8);
  std::size_t tasks_;
  fs::path folder_;
  sigset_t signals_{}, old_signals_{};
};

// The verdicts that stand for those entries, after other processes have judged them.
BatchResult recorded_result(const Batch& batch, const std::vector<TeamFiles>& entries,
                            const std::string& judged_since) {
  std::set<std::pair<std::string, std::string>> wanted;
  for (const TeamFiles& entry : entries) wanted.emplace(folded(entry.team), entry.op->name);
  BatchResult result;
  for (const StoredHistory& history : batch.record.histories()) {
    for (const std::string& device :
         wanted.contains({folded(history.team), history.operator_name}) ? history.devices() : Strings{}) {
      const JudgingSummary* standing = standing_judging(history, device, batch.record.rules());
      if (standing == nullptr || std::ranges::count(batch.backends, standing->backend(), &Backend::name) == 0)
        continue;
      result.verdicts.push_back(standing->ruling.verdict);
      result.judged += standing->judged_at >= judged_since ? 1 : 0;
    }
  }
  return result;
}

}  // namespace

BatchResult score_on_slurm(const SlurmBatch& jobs, const Batch& batch, const std::vector<TeamFiles>& entries,
                           Observer& observer) {
  const std::string began = system_time().timestamp();
  const bool succeeded = Jobs(jobs, observer).run();
  BatchResult result = recorded_result(batch, entries, began);
  result.judge_failed = !succeeded;
  return result;
}

}  // namespace opjudge
