// The one loop over what is due in a results folder.
#include "harness/queue/driver.hpp"

#include <fmt/format.h>

#include "harness/results/results.hpp"

namespace opjudge {
namespace {

constexpr Seconds rest_after_giving_up{600};

bool is_thrown_at_once(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const UnusableBackend&) {
    return false;  // the device may come back
  } catch (...) {
    return true;
  }
}

std::string text_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& cause) {
    return cause.what();
  }
}

}  // namespace

// The driver's thread and the schedulers' all have something to say.
class Driver::OneAtATime final : public Observer {
 public:
  explicit OneAtATime(Observer& observer) : observer_(observer) {}

  void progress(double fraction, const std::string& doing) override { call(&Observer::progress, fraction, doing); }
  void built(const Program& program) override { call(&Observer::built, program); }
  void finished(const Judging& judging) override { call(&Observer::finished, judging); }
  void note(const std::string& text) override { call(&Observer::note, text); }
  void warn(const std::string& text) override { call(&Observer::warn, text); }

 private:
  template <class Function, class... Arguments>
  void call(Function function, const Arguments&... arguments) {
    const std::scoped_lock lock(mutex_);
    (observer_.*function)(arguments...);
  }

  Observer& observer_;
  std::mutex mutex_;
};

Strings DriverSettings::backends_of(const Contest& contest) const {
  Strings chosen = contest.backends;
  std::erase_if(chosen, [&](const std::string& name) { return !backends.empty() && !contains(backends, name); });
  return chosen;
}

Driver::Driver(FolderPointer folder, DriverSettings settings, Observer& observer)
    : settings_(std::move(settings)),
      observer_(std::make_unique<OneAtATime>(observer)),
      queue_(settings_.tries,
             settings_.role == DriverRole::service ? std::optional(rest_after_giving_up) : std::nullopt),
      changes_(folder->path()),
      changes_of_tests_(tests_folder(folder->path())),
      workers_(settings_.slurm ? slurm_workers(settings_, *this, *observer_)
                               : local_workers(settings_, *this, *observer_)) {
  set_folder(std::move(folder));
}

Driver::~Driver() = default;

void Driver::set_folder(FolderPointer folder) {
  if (folder == folder_) return;
  workers_->set_folder(folder);
  folder_ = std::move(folder);
  queue_.forget_failures();
  have_all_changed_ = true;
}

bool Driver::run_to_end() {
  for (;;) {
    step();
    if (!is_idle()) {
      wait_for_news();
    } else if (!is_settled_) {
      settle();
    } else {
      return queue_.counts().given_up == 0 && !have_rounds_failed_;
    }
  }
}

void Driver::serve(const std::function<FolderPointer()>& current, const std::stop_token& stop) {
  constexpr Seconds quiet_before_rounds{3};
  const std::stop_callback on_stop(stop, [this] {
    wind_down();
    wake();
  });
  for (Clock::time_point busy_at = Clock::now(); !stop.stop_requested(); wait_for_news()) {
    try {
      set_folder(current());
      step();
      if (!is_idle()) busy_at = Clock::now();
      if (!is_settled_ && Clock::now() - busy_at > quiet_before_rounds) settle();
    } catch (const std::exception& failure) {
      observer_->warn(failure.what());
      busy_at = Clock::now();
    }
  }
}

void Driver::step() {
  take_events();
  have_all_changed_ |= workers_->check_devices();
  if (settings_.role == DriverRole::service) take_changes_of_record();
  review_changed();
  if (is_winding_down_) return;
  queue_.offer(*workers_);
  workers_->start_taken();
}

void Driver::take_events() {
  std::unique_lock lock(mutex_);
  const std::vector<EndedTry> ended = std::exchange(ended_, {});
  changed_.merge(std::exchange(reported_, {}));
  is_woken_ = false;
  lock.unlock();
  for (const EndedTry& ended_try : ended) {
    if (ended_try.outcome == EndedTry::Outcome::done && !ended_try.due.is_reference()) ++judgings_done_;
    queue_.end(ended_try);
    changed_.insert(ended_try.due.history());
  }
  for (const EndedTry& ended_try : ended) {
    if (!ended_try.error) continue;
    const bool is_last_try = ended_try.due.tries + 1 >= settings_.tries;
    if (settings_.role != DriverRole::service && (is_last_try || is_thrown_at_once(ended_try.error)))
      std::rethrow_exception(ended_try.error);
    const SubmissionRecord& submission = ended_try.due.submission;
    observer_->warn(fmt::format("{}'s {} is queued again: {}", submission.team, submission.operator_name,
                                text_of(ended_try.error)));
  }
}

// A command does not follow what other processes do: two under different rules would undo each other's work for
// ever.
void Driver::take_changes_of_record() {
  for (const bool is_test : {false, true}) {
    const Changes changes = (is_test ? changes_of_tests_ : changes_).take();
    have_all_changed_ |= changes.all;
    for (const EntryKey& entry : changes.entries) {
      // With no device at hand, it is the reference that tells of new checks.
      if (entry.team == reference_team && settings_.slurm) have_all_changed_ = true;
      if (!entry.team.empty()) changed_.insert({entry, is_test});
    }
  }
}

void Driver::review_changed() {
  if (!have_all_changed_ && changed_.empty()) return;
  is_settled_ = false;
  const RecordedRequirements recorded(folder_->record(), folder_->rules());
  if (have_all_changed_) {
    for (const auto& [name, backends] : std::exchange(entered_, {}))
      changed_.insert({{std::string(reference_team), name}});
    if (settings_.histories) changed_.insert(settings_.histories->begin(), settings_.histories->end());
    for (const bool is_test : {false, true}) {
      if (settings_.histories) break;
      folder_->record_of(is_test).for_each_history([&](const StoredHistory& history) {
        if (history.team != reference_team) review(history, is_test, recorded);
      });
    }
    have_all_changed_ = false;
  }
  // The references are last, since the teams tell on which back ends they are needed.
  for (const bool of_references : {false, true}) {
    for (auto key = changed_.begin(); key != changed_.end();) {
      if ((key->entry.team == reference_team) != of_references) {
        ++key;
        continue;
      }
      review(folder_->record_of(key->is_test).history(key->entry.team, key->entry.operator_name), key->is_test,
             recorded);
      key = changed_.erase(key);
    }
  }
}

void Driver::review(const TeamHistory& history, bool is_test, const RecordedRequirements& recorded) {
  const HistoryKey key{history.key(), is_test};
  const Contest& contest = folder_->contest();
  if (contest.find(history.operator_name) == nullptr) return queue_.replace(key, {});
  Strings& entered = entered_[history.operator_name];
  Strings backends = settings_.backends_of(contest);
  const bool is_named = settings_.histories && settings_.histories->contains(key);
  std::erase_if(backends, [&](const std::string& backend) {
    if (history.team != reference_team) return history.latest_for(backend) == nullptr;
    return !contains(entered, backend) && !(is_named && history.has_submission_for(backend));
  });
  for (const std::string& backend : backends) {
    if (contains(entered, backend)) continue;
    entered.push_back(backend);
    changed_.insert({{std::string(reference_team), history.operator_name}});
  }
  try {
    queue_.replace(key, workers_->due_in(history, is_test, backends, recorded));
  } catch (const std::exception& failure) {
    // One operator's mistake must not keep a service from the others.
    if (settings_.role != DriverRole::service) throw;
    observer_->warn(history.operator_name + " cannot be judged: " + failure.what());
    queue_.replace(key, {});
  }
  const std::scoped_lock lock(mutex_);
  ++reviews_[history.team];
  has_reviewed_.notify_all();
}

bool Driver::has_news() {
  const std::scoped_lock lock(mutex_);
  return is_woken_ || !ended_.empty() || !reported_.empty();
}

bool Driver::is_idle() {
  const DueQueue::Counts counts = queue_.counts();
  return counts.waiting + counts.running == 0 && !has_news();
}

// Drift may make more due. Close entries give way to anything, and are begun again later.
void Driver::settle() {
  workers_->drain();
  if (has_news()) return;
  is_settled_ = true;
  if (!settings_.measures_close_entries) return;
  const RoundsOutcome outcome =
      workers_->measure_close_entries(entered_, [this] { return has_news() || is_winding_down_; });
  is_settled_ = outcome != RoundsOutcome::gave_way;
  have_rounds_failed_ = outcome == RoundsOutcome::judge_failed;
}

void Driver::wait_for_news() {
  constexpr Seconds between_looks{0.25};
  std::unique_lock lock(mutex_);
  news_.wait_for(lock, between_looks, [this] { return is_woken_ || !ended_.empty() || !reported_.empty(); });
}

void Driver::note_end(EndedTry ended_try) {
  const std::scoped_lock lock(mutex_);
  ended_.push_back(std::move(ended_try));
  news_.notify_all();
}

void Driver::note_progress(const DueJudging& due, double progress) { queue_.note_progress(due, progress); }

void Driver::note_change(const HistoryKey& history) {
  const std::scoped_lock lock(mutex_);
  reported_.insert(history);
  news_.notify_all();
}

void Driver::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  news_.notify_all();
}

void Driver::try_again(const std::string& team) {
  queue_.forget_failures(team);
  wake();
}

std::uint64_t Driver::reviews_of(const std::string& team) const {
  const std::scoped_lock lock(mutex_);
  return reviews_[team];
}

void Driver::wait_for_review_after(std::uint64_t reviews, const std::string& team,
                                   Clock::time_point deadline) const {
  std::unique_lock lock(mutex_);
  const std::uint64_t& now = reviews_[team];
  has_reviewed_.wait_until(lock, deadline, [&] { return now > reviews; });
}

}  // namespace opjudge
