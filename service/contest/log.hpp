// The service's log, on standard error.
#pragma once

#include <cstdio>
#include <mutex>
#include <set>

#include "base/time_source.hpp"
#include "harness/judge/observer.hpp"

namespace opjudge::service {

// Any thread may use it.
class Log : public Observer {
 public:
  void note(const std::string& text) override {
    std::fputs((system_time().timestamp() + " " + printable(text) + "\n").c_str(), stderr);
  }

  // Each at most once in ten minutes, since most are met again at every attempt.
  void warn(const std::string& text) override {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() - forgotten_at_ > std::chrono::minutes(10)) {
      warnings_.clear();
      forgotten_at_ = Clock::now();
    }
    if (warnings_.insert(text).second) note("warning: " + text);
  }

  void finished(const Judging& judging) override {
    const Entry& entry = judging.entry;
    note(entry.submission + " " + entry.operator_name + " of " + entry.team + ": " + name_of(entry.status.verdict));
  }

 private:
  std::mutex mutex_;
  std::set<std::string> warnings_;
  Clock::time_point forgotten_at_ = Clock::now();
};

}  // namespace opjudge::service
