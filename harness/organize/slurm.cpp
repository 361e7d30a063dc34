// Spreads a batch over a Slurm cluster.
#include "harness/organize/slurm.hpp"

#include <fmt/format.h>

#include <csignal>
#include <numeric>
#include <set>

#include "harness/judge/seed.hpp"
#include "harness/organize/slurm_client.hpp"
#include "harness/process/layout.hpp"

namespace opjudge {
namespace {

// The jobs of one batch, which share a name of their own.
class Jobs {
 public:
  Jobs(const SlurmBatch& batch, Observer& observer)
      : batch_(batch),
        observer_(observer),
        slurm_(batch.sbatch_options),
        tasks_(std::min(batch.tasks, slurm_.largest_array())),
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

  void submit(const std::vector<std::size_t>& tasks) const {
    for (const std::size_t task : tasks) fs::remove(status_file(task));
    Strings arguments{fmt::format("--array={}", fmt::join(tasks, ",")),
                      "--output=" + as_slurm_pattern(folder_) + "/%a.log", layout::share() / "slurm/task.sh",
                      folder_, std::to_string(tasks_)};
    arguments.insert(arguments.end(), batch_.command.begin(), batch_.command.end());
    const std::string job = slurm_.submit(name_, arguments);
    observer_.note(fmt::format("submitted {} of {} tasks as job {}", tasks.size(), tasks_, job));
  }

  // A controller that does not answer may be restarting, and its jobs go on meanwhile.
  void wait() const {
    for (long pause_ms = 250;; pause_ms = std::min(pause_ms * 11 / 10, 10'000L)) {
      const timespec pause{pause_ms / 1000, pause_ms % 1000 * 1'000'000};
      if (const int signal = sigtimedwait(&signals_, nullptr, &pause); signal > 0) cancel(signal);
      const std::optional<Strings> queue = slurm_.unfinished({name_});
      if (queue && queue->empty()) return;
      const auto left = static_cast<double>(queue ? queue->size() : tasks_);
      observer_.progress(1 - left / static_cast<double>(tasks_),
                         queue ? fmt::format("{} tasks are running or waiting", left) : "Slurm does not answer");
    }
  }

  [[noreturn]] void cancel(int signal) const {
    const bool cancelled = slurm_.cancel(name_);
    observer_.note(cancelled ? "cancelled the jobs; the same command goes on from here"
                             : "the jobs could not be cancelled; try scancel --name=" + name_);
    std::_Exit(128 + signal);
  }

  const SlurmBatch& batch_;
  Observer& observer_;
  SlurmClient slurm_;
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
