// What a scheduler judges, and where its results go.
#pragma once

#include "base/descriptor.hpp"
#include "harness/judge/judge.hpp"

namespace opjudge {

// One submission to judge on one model of device.
struct Assignment {
  Submission submission;
  Rules rules;
  std::string model;
  Seconds estimate{1};
  std::size_t tag = 0;                // the workload's own, to know it by
  bool is_urgent = false;             // it goes before those that are not
  bool is_repeat = false;             // it is measured because of drift, which nothing is twice
  std::shared_ptr<const void> owner;  // keeps what `rules` points to alive; may be null
};

// The answer to whether an assignment may be measured now.
struct Claim {
  enum class Kind : unsigned char { granted, try_later, not_needed };

  Kind kind = Kind::granted;
  Descriptor lock;  // held until its result has been taken
};

// Names a judging that a device has made.
struct Measured {
  EntryKey entry;
  std::string device;
  std::string seed;
  bool is_repeat = false;
};

// Where assignments come from and results go. The compilers' and the devices' threads call it, so calls for
// different assignments may overlap. Each assignment ends in `not_needed`, `finish` or `fail`.
class Workload {
 public:
  virtual ~Workload() = default;

  // Just before building. It may read the sources.
  virtual void prepare(Assignment& /*assignment*/) {}
  // Just before measuring. It may add to the options. `last_try` is set after a `try_later`, once nothing else is
  // ready, and then it must wait for its turn.
  virtual Claim begin(Assignment& /*assignment*/, bool /*last_try*/) { return {}; }
  virtual void note_progress(const Assignment& /*assignment*/, double /*fraction*/) {}
  // Just after measuring, while the device is still its own. It may measure more, and change the result.
  virtual void review(const Assignment& /*assignment*/, JudgeResult& /*result*/, Device& /*device*/,
                      Observer& /*observer*/) {}
  virtual void finish(const Assignment& assignment, const JudgeResult& result) = 0;
  // One of the steps has thrown. If this returns, the others go on.
  virtual void fail(const Assignment& /*assignment*/, const std::exception_ptr& error) {
    std::rethrow_exception(error);
  }
  // The device has drifted since it measured that.
  virtual void note_drift(const Measured& /*measured*/) {}
  // The device has a new speed for good, so what its model measured before that timestamp is out of date.
  virtual void note_new_speed(const Device& /*device*/, const std::string& /*before*/) {}
};

struct ScheduleOptions {
  std::optional<Seconds> recheck_interval;  // how often each device looks for drift; empty for never
  bool has_all_devices = false;             // no other shard or cluster job adds times to the workload's boards
  bool in_order = false;                    // and one at a time; otherwise whatever has been built goes first
  bool groups_by_operator = false;          // a lane goes on with the operator that it has loaded, if it can
  bool build_first = false;                 // nothing is measured while anything is still to be built
  bool recent_reference = false;            // an entry with times gets the default's, as in `opjudge run`
  bool direct = false;                      // no runner needs to share the device
};

}  // namespace opjudge
