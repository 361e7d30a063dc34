// The unfinished submissions, in an order that is fair between teams.
#include "service/judging/fair_queue.hpp"

namespace opjudge::service {

void FairQueue::note_change() {
  in_order_ = false;
  has_changed_ = true;
  changed_.notify_all();
}

void FairQueue::put_in_order() {
  if (std::exchange(in_order_, true)) return;
  std::map<std::string, std::size_t> ahead;  // of the same team
  order_.clear();
  for (auto& [number, one] : submissions_) {
    if (one.running) ++ahead[one.team], one.position = 0, order_.push_back(&one);
  }
  std::map<std::tuple<std::size_t, std::uint64_t, std::int64_t>, QueuedSubmission*> waiting;
  for (auto& [number, one] : submissions_) {
    if (!one.running) waiting[{ahead[one.team]++, last_turn_[one.team], number}] = &one;
  }
  std::size_t position = 0;
  for (const auto& [key, one] : waiting) one->position = ++position, order_.push_back(one);
}

void FairQueue::add(QueuedSubmission submission) {
  const std::scoped_lock lock(mutex_);
  const std::int64_t number = submission.number;
  submissions_.emplace(number, std::move(submission));
  note_change();
}

std::optional<QueuedSubmission> FairQueue::take(
    const std::function<bool(const QueuedSubmission&, std::size_t)>& may_start) {
  // The test may open a device, which takes too long to hold the lock for.
  std::map<std::string, std::size_t> running;
  for (const QueuedSubmission& one : all()) {
    if (one.running) {
      ++running[one.team];
    } else if (one.not_before <= Clock::now() && may_start(one, running[one.team])) {
      const std::scoped_lock lock(mutex_);
      submissions_.at(one.number).running = true;
      last_turn_[one.team] = ++turns_;
      in_order_ = false;
      return one;
    }
  }
  return std::nullopt;
}

void FairQueue::postpone(std::int64_t number, bool counts_as_failure) {
  const std::scoped_lock lock(mutex_);
  QueuedSubmission& one = submissions_.at(number);
  one.running = false;
  one.progress = 0;
  one.failures += counts_as_failure ? 1 : 0;
  one.not_before = Clock::now() + std::chrono::milliseconds(500) * std::min(++one.postponements, 20);
  note_change();
}

void FairQueue::remove(std::int64_t number) {
  const std::scoped_lock lock(mutex_);
  submissions_.erase(number);
  note_change();
  removed_.notify_all();
}

void FairQueue::set_progress(std::int64_t number, double progress) {
  const std::scoped_lock lock(mutex_);
  if (const auto one = submissions_.find(number); one != submissions_.end()) one->second.progress = progress;
}

std::optional<QueuedSubmission> FairQueue::find(std::int64_t number) {
  const std::scoped_lock lock(mutex_);
  put_in_order();
  const auto one = submissions_.find(number);
  return one != submissions_.end() ? std::optional(one->second) : std::nullopt;
}

std::vector<QueuedSubmission> FairQueue::all() {
  const std::scoped_lock lock(mutex_);
  put_in_order();
  std::vector<QueuedSubmission> copies(order_.size());
  std::ranges::transform(order_, copies.begin(), [](const QueuedSubmission* one) { return *one; });
  return copies;
}

void FairQueue::wait_until_gone(std::int64_t number, Seconds limit) {
  std::unique_lock lock(mutex_);
  removed_.wait_for(lock, limit, [&] { return !submissions_.contains(number); });
}

void FairQueue::wait_for_change(Seconds limit) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, limit, [this] { return has_changed_; });
  has_changed_ = false;
}

}  // namespace opjudge::service
