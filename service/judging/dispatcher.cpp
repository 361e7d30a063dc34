// The thread that hands queued submissions to the workers.
#include "service/judging/dispatcher.hpp"

#include "harness/languages/cache.hpp"
#include "harness/organize/close_entries.hpp"
#include "harness/organize/results.hpp"

namespace opjudge::service {

Dispatcher::Dispatcher(ServiceState& state, Workers& workers)
    : state_(state), workers_(workers), thread_([this](const std::stop_token& stop) { run(stop); }) {}

bool Dispatcher::ask_for_rejudge(Strings flags) {
  const std::scoped_lock lock(mutex_);
  if (rejudge_flags_) return false;
  rejudge_flags_ = std::move(flags);
  return true;
}

bool Dispatcher::is_rejudging() const {
  const std::scoped_lock lock(mutex_);
  return rejudge_flags_.has_value();
}

void Dispatcher::stop(Seconds patience) {
  stopping_ = true;
  for (const auto end = Clock::now() + patience;
       Clock::now() < end && std::ranges::any_of(state_.queue.all(), &QueuedSubmission::running);)
    system_time().sleep(Seconds{0.02});
  thread_.request_stop();
  thread_.join();
}

void Dispatcher::run(const std::stop_token& stop) {
  const auto attempt = [this](const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception& failure) {
      state_.log.warn(failure.what());
    }
  };
  for (; !stop.stop_requested(); state_.queue.wait_for_change(Seconds{0.4})) {
    attempt([this] { workers_.tend(); });
    attempt([this] { tend_rejudging(); });
    attempt([this] { start_submissions(); });
    attempt([this] { publish_if_changed(); });
  }
  attempt([this] { workers_.cancel_rejudge(); });
  publish_after_ = {};
  attempt([this] { publish_if_changed(); });
}

void Dispatcher::start_submissions() {
  const auto may_start = [this](const QueuedSubmission& one, std::size_t running_of_team) {
    return !stopping_ && workers_.has_room_for(one, running_of_team);
  };
  while (const std::optional<QueuedSubmission> next = state_.queue.take(may_start)) {
    StoredSubmission stored{.number = next->number};
    try {
      cache::hold();
      stored = find_submissions(state_.database, {.id = next->id}).at(0);
      workers_.start(stored);
    } catch (const InputError& damage) {
      state_.note_failure(stored, damage.what());
    } catch (const std::exception& failure) {
      state_.postpone(stored, failure.what());
    }
  }
}

// Close entries give way to any submission, and are begun again later.
void Dispatcher::tend_rejudging() {
  const bool is_idle = state_.queue.all().empty();
  if (!is_idle) idle_since_ = Clock::now();
  const std::optional<Strings> asked = (std::scoped_lock(mutex_), std::optional(rejudge_flags_));
  if (measures_close_entries_ && (!is_idle || asked || !workers_.is_rejudging())) {
    has_close_entries_ = workers_.is_rejudging();
    workers_.cancel_rejudge();
    measures_close_entries_ = false;
  }
  if (asked && !rejudge_begun_) {
    workers_.begin_rejudge(*asked);
    rejudge_begun_ = true;
  } else if (asked && !workers_.is_rejudging()) {
    state_.log.note("the rejudging has ended; see " + rejudge_log(state_.folder).string());
    rejudge_begun_ = false;
    (std::scoped_lock(mutex_), rejudge_flags_.reset());
  } else if (!asked && !measures_close_entries_ && Clock::now() - idle_since_ > Seconds{3}) {
    if (published_.first != released_after_) cache::release(), released_after_ = published_.first;
    if (!has_close_entries_ || stopping_) return;
    workers_.begin_rejudge({"--close-entries"});
    measures_close_entries_ = true;
  }
}

// It takes at most a tenth of the time.
void Dispatcher::publish_if_changed() {
  const ContestVersion& version = state_.contest.current();
  const std::pair now{state_.record_changes.load(), &version};
  const Clock::time_point start = Clock::now();
  if (now == published_ || start < publish_after_) return;
  has_close_entries_ = std::ranges::any_of(publish(*version.record, state_.log).boards, has_new_close_entries);
  published_ = now;
  if (const auto cost = Clock::now() - start; cost > Seconds{0.1}) publish_after_ = start + 10 * cost;
}

}  // namespace opjudge::service
