// Where a call's time goes.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/judge/local_device.hpp"

namespace opjudge {

// What sets a case's floor.
enum class FloorBound : unsigned char { launch, arithmetic, bytes };

constexpr auto names_of(FloorBound /*bound*/) { return std::array{"launch", "arithmetic", "bytes"}; }

// All launches of one kernel in a call.
struct ProfiledKernel {
  Activity first;
  double time_us = 0;
  int launches = 0;
  KernelResources resources;  // with the block and the shared memory of the first launch
};

struct ProfiledCall {
  std::string variant;
  CaseResult timed;
  FloorBound bound = FloorBound::bytes;
  ProfileResult timeline;
  Job job;                              // that makes the call
  std::vector<ProfiledKernel> kernels;  // the longest first; only a few
  std::string assembly;                 // of those that the submission has built; of bounded length
};

struct Profile {
  Status status;
  std::shared_ptr<const Program> program;
  std::vector<ProfiledCall> calls;
};

// Times the rules' ranked cases, and then looks inside one call of each.
Profile profile(const Submission& submission, Rules rules, LocalDevice& device, Observer& observer);

// The second step of that, for one case.
ProfiledCall look_inside(const Submission& submission, const Rules& rules, const std::string& variant,
                         const CaseResult& timed, LocalDevice& device);

// Rules that rank only each variant's last case, which is its largest.
OperatorRules only_largest_cases(const OperatorRules& rules, const Backend& backend);

// A job that calls a built submission on one case, untimed.
Job job_of_one_case(const Submission& submission, const Rules& rules, const std::string& variant,
                    const Case& subject, const Device& device);

}  // namespace opjudge
