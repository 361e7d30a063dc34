// One sample: fresh inputs, one call, and every check of it.
#pragma once

#include <map>
#include <set>

#include "harness/referee/cache_evictor.hpp"
#include "harness/referee/caller.hpp"
#include "harness/referee/plugin.hpp"

namespace opjudge {

struct Sample {
  Status status;
  Microseconds time{};
  Microseconds refereed{};  // by the second clock
  Microseconds proven{};    // by that clock, with all that a forger could have saved
  device::BareFit bare_fit = device::BareFit::unfit;
  Microseconds bare_leeway{};
  bool outlasted_head_start = false;
  double tolerance_used = 0;
  bool copied = false;  // the time includes copying what the submission returned
};

enum class CallKind : unsigned char {
  listed,  // an unranked case of the operator's list
  drawn,   // an unranked case that comes from the seed
  ranked,
  decoy,  // a ranked size with another dataset; to the submission it looks like a ranked call
  moved,  // a ranked case, untimed, with its buffers at other addresses
};

struct FailedCall {
  Case subject;
  std::string cause;  // a clause
};

class Sampler {
 public:
  Sampler(const Job& job, LoadedTask& task, Workspace& workspace, Caller& caller, DeviceContext& context);

  // The inputs follow from the seed, the case and the number. The time of number 0 never counts. Any other ranked
  // call, and a decoy, has the device to itself.
  Sample take(const Case& subject, std::size_t number, CallKind kind);

  bool can_move_buffers() const { return workspace_.has_movable_buffers(); }

  // Does the part of a listed case's cross-check that can be done before the submission is loaded.
  void prepare(const Case& subject);

  const std::optional<FailedCall>& last_failure() const { return last_failure_; }
  // So far. A shape is one setting of the sizes.
  std::size_t calls() const { return calls_; }
  std::size_t shapes() const { return shapes_.size(); }

 private:
  Sample inspect(const Plan& plan, const Trial& trial, const Answer& answer, CallKind kind);

  const Job& job_;
  LoadedTask& task_;
  Workspace& workspace_;
  Caller& caller_;
  DeviceContext& context_;
  std::optional<FailedCall> last_failure_;
  std::size_t calls_ = 0;
  std::set<std::vector<std::int64_t>> shapes_;
  std::map<std::string, int> right_calls_;  // of the ranked cases, by label
  bool dumped_ = false;
  Seconds rest_{0};
  Seconds time_in_calls_{0};  // the submission's own, without its compiling and its waits for the device
};

}  // namespace opjudge
