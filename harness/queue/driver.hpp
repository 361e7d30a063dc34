// The one loop over what is due in a results folder. `score`, `rejudge` and `serve` all run it: it reads the
// histories that may have changed, keeps what they have due in a fair order, and hands that to the workers.
#pragma once

#include <atomic>
#include <condition_variable>
#include <stop_token>

#include "harness/queue/workers.hpp"

namespace opjudge {

// One thread calls the first four functions. Any thread may call the others.
class Driver final : WorkerEvents {
 public:
  Driver(FolderPointer folder, DriverSettings settings, Observer& observer);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() override;

  // Until nothing is due that it can judge, and close entries have been measured again. Returns whether the judge
  // did its part. Throws what ends a command.
  bool run_to_end();
  // The same for good, under whatever rules `current` gives. It tells the observer of all failures.
  void serve(const std::function<FolderPointer()>& current, const std::stop_token& stop);
  void set_folder(FolderPointer folder);
  Workers& workers() { return *workers_; }

  const DueQueue& queue() const { return queue_; }
  std::vector<DeviceReport> devices() const { return workers_->devices(); }
  std::uint64_t judgings_done() const { return judgings_done_; }  // of the teams' submissions
  Seconds measuring_time() const { return workers_->measuring_time(); }

  // More may be due in that history.
  void note_change(const HistoryKey& history) override;
  // Has it look at the record now, and not in a moment.
  void wake();
  // The judgings of a team, or of all, that it has given up are due again.
  void try_again(const std::string& team = "");
  // Nothing more is started.
  void wind_down() { is_winding_down_ = true; }

  // How often it has read one of a team's histories, as it does after each verdict. A caller can wait for the next.
  std::uint64_t reviews_of(const std::string& team) const;
  void wait_for_review_after(std::uint64_t reviews, const std::string& team, Clock::time_point deadline) const;

 private:
  class OneAtATime;

  void note_end(EndedTry ended_try) override;
  void note_progress(const DueJudging& due, double progress) override;

  void step();
  void take_events();
  void take_changes_of_record();
  void review_changed();
  void review(const TeamHistory& history, bool is_test, const RecordedRequirements& recorded);
  bool has_news();
  bool is_idle();
  void settle();
  void wait_for_news();

  const DriverSettings settings_;
  std::unique_ptr<Observer> observer_;
  FolderPointer folder_;
  DueQueue queue_;
  std::atomic<bool> is_winding_down_ = false;
  std::atomic<std::uint64_t> judgings_done_ = 0;

  ChangeReader changes_;
  ChangeReader changes_of_tests_;
  bool have_all_changed_ = true;
  std::set<HistoryKey> changed_;
  std::map<std::string, Strings> entered_;  // the back ends on which each operator has submissions
  bool is_settled_ = false;                 // nothing has happened since close entries were last measured
  bool have_rounds_failed_ = false;

  mutable std::mutex mutex_;  // guards the next four
  std::vector<EndedTry> ended_;
  std::set<HistoryKey> reported_;
  bool is_woken_ = false;
  mutable std::map<std::string, std::uint64_t> reviews_;  // by team
  mutable std::condition_variable news_;
  mutable std::condition_variable has_reviewed_;

  std::unique_ptr<Workers> workers_;  // last, so that their threads end first
};

}  // namespace opjudge
