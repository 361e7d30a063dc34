// The unfinished submissions, in an order that is fair between teams: each team's first comes before any team's
// second, and among those, the team that has waited longest for a turn. The database has what it takes to make it
// again.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge::service {

struct QueuedSubmission {
  std::int64_t number = 0;
  std::string id;
  std::string team;
  Strings backends;

  bool running = false;
  std::size_t position = 0;  // from 1; 0 while it runs
  double progress = 0;       // of the measuring, which follows compiling
  int failures = 0;          // of the judge's on this submission
  int postponements = 0;
  Clock::time_point not_before;
};

// Any thread may use it.
class FairQueue {
 public:
  void add(QueuedSubmission submission);
  // Marks the first that may start as running. The test is also told how many of that team's are running.
  std::optional<QueuedSubmission> take(const std::function<bool(const QueuedSubmission&, std::size_t)>& may_start);
  // It waits a little longer each time.
  void postpone(std::int64_t number, bool counts_as_failure);
  void remove(std::int64_t number);
  void set_progress(std::int64_t number, double progress);

  std::optional<QueuedSubmission> find(std::int64_t number);
  std::vector<QueuedSubmission> all();  // the running ones, and then the others in their order

  void wait_until_gone(std::int64_t number, Seconds limit);
  // Returns at once if one was added, postponed or removed since the last call. For one thread.
  void wait_for_change(Seconds limit);

 private:
  void note_change();
  void put_in_order();

  std::mutex mutex_;
  std::condition_variable changed_, removed_;
  bool has_changed_ = false, in_order_ = true;
  std::map<std::int64_t, QueuedSubmission> submissions_;
  std::vector<QueuedSubmission*> order_;
  std::map<std::string, std::uint64_t> last_turn_;  // by team
  std::uint64_t turns_ = 0;
};

}  // namespace opjudge::service
