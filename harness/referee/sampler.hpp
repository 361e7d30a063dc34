// One sample: fresh inputs, one call, and every check of it.
#pragma once

#include "harness/referee/cache_evictor.hpp"
#include "harness/referee/caller.hpp"
#include "harness/referee/cross_check.hpp"

namespace opjudge {

struct Sample {
  Ruling ruling;
  Microseconds time{};
};

class Sampler {
 public:
  Sampler(const Job& job, const Task& task, Workspace& workspace, Caller& caller, const CacheEvictor& evictor);

  // `ranked_size` calls all look alike to the submission, whether or not their time will count.
  Sample take(const Case& subject, std::size_t number, bool ranked_size);

 private:
  Ruling inspect(const Plan& plan, const Trial& trial, const Answer& answer, bool ranked_size);

  const Job& job_;
  const Task& task_;
  Workspace& workspace_;
  Caller& caller_;
  const CacheEvictor& evictor_;
  CrossCheck cross_check_;
  std::chrono::time_point<Clock, Seconds> deadline_;
};

}  // namespace opjudge
