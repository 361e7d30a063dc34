// Where a call's time goes.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/judge/local_device.hpp"

namespace opjudge {

// What sets a case's floor.
enum class FloorBound : unsigned char { launch, arithmetic, bytes };

constexpr auto names_of(FloorBound /*bound*/) { return std::array{"launch", "arithmetic", "bytes"}; }

struct ProfiledCall {
  std::string variant;
  CaseResult timed;
  FloorBound bound = FloorBound::bytes;
  ProfileResult timeline;
  Job job;  // that makes the call inside the referee
};

struct Profile {
  Status status;
  std::shared_ptr<const Program> program;
  std::vector<ProfiledCall> calls;
};

// Times the rules' ranked cases, and then looks inside one call of each.
Profile profile(const Submission& submission, Rules rules, LocalDevice& device, Observer& observer);

// Rules that rank only each variant's last case, which is its largest.
OperatorRules only_largest_cases(const OperatorRules& rules, const Backend& backend);

// A job that calls a program on one case, inside the referee.
Job direct_job(const Program& program, const Rules& rules, const std::string& variant, const Case& subject,
               const Device& device);

}  // namespace opjudge
