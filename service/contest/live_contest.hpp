// The contest as its files are now. A change is taken up when it is next asked for, unless a file is broken.
#pragma once

#include <mutex>

#include "harness/judge/observer.hpp"
#include "harness/results/contest_folder.hpp"

namespace opjudge::service {

// Any thread may use it. A version lives for as long as someone holds it.
class LiveContest {
 public:
  // `check` may refuse a contest by throwing. This throws InputError if there is no sound one to begin with.
  LiveContest(fs::path results, RuleFlags flags, std::function<void(const Contest&)> check, const TimeSource& time,
              Observer& observer);

  FolderPointer current();
  std::string refusal() const;  // why the files are not in force; empty if they are

 private:
  // What tells that a file or folder has changed.
  using Stamp = std::array<std::int64_t, 3>;

  bool load();
  void watch(std::vector<fs::path> paths, std::int64_t since_ns);
  bool may_have_changed() const;

  const fs::path results_;
  RuleFlags flags_;
  const std::function<void(const Contest&)> check_;
  const TimeSource& time_;
  Observer& observer_;

  mutable std::mutex mutex_;
  FolderPointer folder_;
  std::map<fs::path, Stamp> stamps_;
  bool are_stamps_fresh_ = false;
  std::string refusal_;
  Clock::time_point loaded_at_;
};

}  // namespace opjudge::service
