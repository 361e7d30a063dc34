// One sample: fresh inputs, one call, and every check of it.
#pragma once

#include "harness/referee/cache_evictor.hpp"
#include "harness/referee/caller.hpp"
#include "harness/referee/cross_check.hpp"

namespace opjudge {

struct Sample {
  Ruling ruling;
  Microseconds time{};
  Microseconds refereed{};  // by the second clock
  double tolerance_used = 0;
};

class Sampler {
 public:
  Sampler(const Job& job, const Task& task, Workspace& workspace, Caller& caller, const CacheEvictor& evictor);

  // `ranked_size` calls all look alike to the submission, whether or not their time will count. That of
  // number 0 never does.
  Sample take(const Case& subject, std::size_t number, bool ranked_size);

  // The label of the last call that failed.
  const std::string& failed_case() const { return failed_case_; }

 private:
  Sample inspect(const Plan& plan, const Trial& trial, const Answer& answer, bool ranked_size);
  OwnData own_data(const std::string& dataset);

  const Job& job_;
  const Task& task_;
  Workspace& workspace_;
  Caller& caller_;
  const CacheEvictor& evictor_;
  CrossCheck cross_check_;
  std::string failed_case_;
  bool dumped_ = false;
  Seconds rest_{0};
  std::map<std::string, Scratch<double>> own_data_;
  std::chrono::time_point<Clock, Seconds> deadline_;
};

}  // namespace opjudge
