// Judges what is due in jobs on a Slurm cluster. Each task of a job runs the same driver on a node, for a few
// histories, and writes to the shared folder.
#include <fmt/format.h>

#include <csignal>

#include "harness/judge/seed.hpp"
#include "harness/queue/slurm_client.hpp"
#include "harness/queue/slurm_job.hpp"
#include "harness/results/public_view.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// While one lives, the signals that end a command wait until they are asked for.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals_, signal);
    sigprocmask(SIG_BLOCK, &signals_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  // 0 if none has come.
  int take() const {
    const timespec no_wait{};
    return std::max(sigtimedwait(&signals_, nullptr, &no_wait), 0);
  }

 private:
  sigset_t signals_{};
  sigset_t before_{};
};

class SlurmWorkers final : public Workers {
 public:
  SlurmWorkers(const DriverSettings& settings, WorkerEvents& events, Observer& observer)
      : settings_(settings),
        events_(events),
        observer_(observer),
        slurm_(settings.slurm->sbatch_options),
        largest_array_(slurm_.largest_array()) {
    if (!is_service()) signals_.emplace();
  }

  void set_folder(FolderPointer folder) override {
    const std::scoped_lock lock(mutex_);
    folder_ = std::move(folder);
  }

  bool check_devices() override {
    if (const int signal = signals_ ? signals_->take() : 0) cancel_and_exit(signal);
    for (const std::string& backend : settings_.backends_of(folder_->contest())) {
      if (noted_backends_.insert(backend).second) write_backend_in_use(folder_->path(), {backend});
    }
    end_tasks();
    return false;
  }

  // Only a node can tell of a new compiler or another seed, so a command has each history looked at there once.
  std::vector<DueJudging> due_in(const TeamHistory& history, bool is_test, const Strings& backends,
                                 const RecordedRequirements& recorded) override {
    std::vector<DueJudging> due;
    const Strings& variants = settings_.options.only_variants;
    for (const DueOnDevice& one : is_test ? recorded.due_tests(history) : recorded.due_submissions(history)) {
      if (contains(backends, one.backend) && (one.why != Why::variant_left_out || variants.empty()))
        due.push_back(DueJudging::of(one, is_test, one.backend, ""));
    }
    if (history.team == reference_team) return due;
    if (due.empty() && !is_service() && !is_test && !backends.empty() && !looked_at_.contains({history.key()}))
      due.push_back(
          DueJudging::of({history.latest_for(backends.front()), Why::asked_for}, false, backends.front(), ""));
    return due;
  }

  bool judges_on(const std::string& /*backend*/, const std::string& /*model*/) override { return true; }
  std::string obstacle(const std::string& /*backend*/) override { return ""; }

  // A service leaves a few places to new uploads.
  bool has_room(const std::string& /*backend*/, bool for_new_upload) const override {
    return !is_service() || tasks_.size() + taken_.size() < (for_new_upload ? most_tasks : most_tasks - 8);
  }

  // A task goes on until nothing is due in its histories, so a second one would only wait for it.
  bool take(const DueJudging& due, std::size_t running_of_team) override {
    const HistoryKey history = due.history();
    if (in_tasks_.contains(history) || (is_service() && running_of_team > 0 && !taken_.contains(history)))
      return false;
    taken_[history].push_back(due);
    return true;
  }

  void start_taken() override {
    if (taken_.empty()) return;
    constexpr std::size_t histories_of_a_task = 8;
    const std::size_t usual =
        is_service() ? taken_.size() : (taken_.size() + histories_of_a_task - 1) / histories_of_a_task;
    std::size_t count = std::min(settings_.slurm->tasks.value_or(usual), taken_.size());
    if (largest_array_ > 0) count = std::min(count, largest_array_);
    std::vector<Task> tasks(count);
    std::size_t next = 0;
    for (auto& [history, due] : std::exchange(taken_, {})) {
      Task& task = tasks[next++ % count];
      task.histories.insert(history);
      std::ranges::move(due, std::back_inserter(task.due));
    }
    if (largest_array_ > 0) return submit(std::move(tasks));
    for (Task& task : tasks) submit({std::move(task)});
  }

  void drain() override {}

  RoundsOutcome measure_close_entries(const std::map<std::string, Strings>& operators,
                                      const std::function<bool()>& gives_way) override {
    Task task{.is_for_close_entries = true};
    const std::string now = folder_->record().time().timestamp();
    for (const std::string& until :
         std::set<std::string>{"", frozen_at(folder_->path(), folder_->rules().times, now)}) {
      for (const Board& board : leaderboard_of(folder_->standing(until), folder_->rules()).boards) {
        if (operators.contains(board.operator_name) && has_new_close_entries(board, now))
          task.histories.insert({{std::string(reference_team), board.operator_name}});
      }
    }
    if (task.histories.empty()) return RoundsOutcome::done;
    rounds_outcome_ = RoundsOutcome::judge_failed;
    submit({std::move(task)});
    while (!tasks_.empty() && !gives_way()) {
      system_time().sleep(Seconds{0.25});
      check_devices();
    }
    if (tasks_.empty()) return rounds_outcome_;
    slurm_.cancel(name_);
    tasks_.clear();
    return RoundsOutcome::gave_way;
  }

  std::vector<DeviceReport> devices() const override {
    const std::scoped_lock lock(mutex_);
    std::vector<DeviceReport> reports;
    for (const std::string& backend : settings_.backends_of(folder_->contest())) reports.push_back({backend});
    return reports;
  }

 private:
  static constexpr std::size_t most_tasks = 64;  // of a service, in Slurm's queue

  struct Task {
    std::set<HistoryKey> histories;
    std::vector<DueJudging> due;
    bool is_for_close_entries = false;
    fs::path stem;   // of its files
    std::string id;  // as squeue shows it
  };

  bool is_service() const { return settings_.role == DriverRole::service; }

  void write_task(const Task& task) const {
    SlurmTask written{fs::absolute(folder_->path()), settings_, !folder_->contest().limits.confined};
    written.settings.histories = task.histories;
    written.settings.measures_close_entries = task.is_for_close_entries;
    for (const DueJudging& due : task.due)
      written.settings.earlier_tries = std::max(written.settings.earlier_tries, due.tries);
    write_slurm_task(task.stem.string() + ".yaml", written);
  }

  void submit(std::vector<Task> tasks) {
    const fs::path folder = fs::absolute(folder_->path()) / "slurm" / fmt::format("{}-{}", name_, ++jobs_);
    try {
      for (std::size_t i = 0; i < tasks.size(); ++i) {
        tasks[i].stem = folder / std::to_string(i);
        write_task(tasks[i]);
      }
      const std::string job =
          slurm_.submit(name_, folder, tasks.size(), layout::share() / "slurm/task.sh", program_);
      if (!is_service()) observer_.note(fmt::format("submitted {} as job {}", counted(tasks.size(), "task"), job));
      for (std::size_t i = 0; i < tasks.size(); ++i)
        tasks[i].id = tasks.size() == 1 ? job : fmt::format("{}_{}", job, i);
    } catch (const std::exception&) {
      if (tasks.front().is_for_close_entries) throw;
      for (const Task& task : tasks) end(task, EndedTry::Outcome::machine_failed, std::current_exception());
      return;
    }
    if (tasks_.empty()) asked_at_ = Clock::now();
    for (Task& task : tasks) {
      if (!task.is_for_close_entries) in_tasks_.insert(task.histories.begin(), task.histories.end());
      tasks_.push_back(std::move(task));
    }
    submitted_ += tasks.size();
  }

  // A task leaves its exit status in a file. Slurm asks not to be polled, so squeue is only for finding the few
  // that are lost. A controller that does not answer may be restarting, and its jobs go on meanwhile.
  void end_tasks() {
    constexpr Seconds between_questions{30};
    if (tasks_.empty()) return;
    std::optional<Strings> unfinished;
    if (Clock::now() - asked_at_ > between_questions) {
      unfinished = slurm_.unfinished(name_);
      asked_at_ = Clock::now();
    }
    std::erase_if(tasks_, [&](const Task& task) {
      const std::string status(trim(read_if_present(task.stem.string() + ".status")));
      if (status.empty() && (!unfinished || contains(*unfinished, task.id))) return false;
      end_with(status, task);
      return true;
    });
    const auto left = static_cast<double>(tasks_.size());
    observer_.progress(1 - left / static_cast<double>(submitted_),
                       fmt::format("{} tasks are running or waiting", left));
  }

  void end_with(const std::string& status, const Task& task) {
    const std::string log = task.stem.string() + ".log";
    if (status == "0") {
      looked_at_.insert(task.histories.begin(), task.histories.end());
      rounds_outcome_ = RoundsOutcome::done;
      return end(task, EndedTry::Outcome::done);
    }
    if (status == "2") {
      const InputError refusal(
          fmt::format("a task refused its input, as {} says: {}", log, shorten(trim(read_if_present(log)), 500)));
      return end(task, EndedTry::Outcome::machine_failed, std::make_exception_ptr(refusal));
    }
    observer_.warn(fmt::format("task {} {}; its log is {}", task.id,
                               status.empty() ? "was lost" : "ended with status " + status, log));
    end(task, EndedTry::Outcome::judge_failed);
  }

  void end(const Task& task, EndedTry::Outcome outcome, const std::exception_ptr& error = nullptr) {
    for (const HistoryKey& history : task.histories) in_tasks_.erase(history);
    for (const DueJudging& due : task.due) events_.note_end({due, outcome, error});
  }

  [[noreturn]] void cancel_and_exit(int signal) const {
    observer_.note(slurm_.cancel(name_) ? "cancelled the jobs; the same command goes on from here"
                                        : "the jobs could not be cancelled; try scancel --name=" + name_);
    std::_Exit(128 + signal);
  }

  const DriverSettings& settings_;
  WorkerEvents& events_;
  Observer& observer_;
  const SlurmClient slurm_;
  const std::size_t largest_array_;  // 0 on a cluster that has no job arrays
  const std::string name_ = "opjudge-" + fresh_seed().substr(0, 8);
  const fs::path program_ = fs::read_symlink("/proc/self/exe");
  std::optional<HeldSignals> signals_;

  mutable std::mutex mutex_;  // guards changes of the folder, and other threads' looks at it
  FolderPointer folder_;
  std::set<std::string> noted_backends_;
  std::map<HistoryKey, std::vector<DueJudging>> taken_;
  std::vector<Task> tasks_;
  std::set<HistoryKey> in_tasks_;
  std::set<HistoryKey> looked_at_;
  std::size_t jobs_ = 0;
  std::size_t submitted_ = 0;
  Clock::time_point asked_at_;
  RoundsOutcome rounds_outcome_ = RoundsOutcome::done;
};

}  // namespace

std::unique_ptr<Workers> slurm_workers(const DriverSettings& settings, WorkerEvents& events, Observer& observer) {
  return std::make_unique<SlurmWorkers>(settings, events, observer);
}

}  // namespace opjudge
