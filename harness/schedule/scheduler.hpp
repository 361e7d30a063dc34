// Judges many submissions: compilers run ahead, and each device measures one at a time.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "base/descriptor.hpp"
#include "harness/judge/judge.hpp"

namespace opjudge {

// One submission to judge on one model of device.
struct Assignment {
  Submission submission;
  Rules rules;
  std::string model;
  Seconds estimate{1};
  std::size_t tag = 0;  // the workload's own, to know it by
};

// The answer to whether an assignment may be measured now.
struct Permit {
  enum class Kind : unsigned char { granted, try_later, not_needed };

  Kind kind = Kind::granted;
  Descriptor lock;  // held until its result has been taken
};

// Where assignments come from and results go. Each device's thread calls it, so calls for different assignments
// may overlap.
class Workload {
 public:
  virtual ~Workload() = default;

  // Just before measuring, with the program built. It may add to the options. `last_try` is set after a
  // `try_later`, once nothing else is ready, and then it must wait for its turn.
  virtual Permit begin(Assignment& /*assignment*/, bool /*last_try*/) { return {}; }
  virtual void note_progress(const Assignment& /*assignment*/, double /*fraction*/) {}
  // Just after measuring, while the device is still its own. It may measure more, and change the result.
  virtual void review(const Assignment& /*assignment*/, JudgeResult& /*result*/, Device& /*device*/,
                      Observer& /*observer*/) {}
  // Returns a remark for the user, which may be empty.
  virtual std::string finish(const Assignment& assignment, const JudgeResult& result) = 0;
  // What has become due now that it is finished or not needed.
  virtual std::optional<Assignment> follow_up(const Assignment& /*assignment*/) { return std::nullopt; }
  // The device has drifted since it measured this. The first time, it is about to be measured again.
  virtual void note_drift(const Assignment& /*assignment*/, const Entry& /*entry*/, bool /*again*/) {}
  // Building or judging it has thrown. If this returns, the assignment is done and the others go on.
  virtual void fail(const Assignment& /*assignment*/, const std::exception_ptr& error) {
    std::rethrow_exception(error);
  }
};

struct ScheduleOptions {
  std::optional<Seconds> recheck_interval;  // how often each device looks for drift; empty for never
  bool in_order = false;                    // otherwise whatever has been built goes first
  bool build_first = false;       // nothing is measured while anything is being built; always so on the CPU
  bool announce = true;           // tells the observer of each result
  bool recent_reference = false;  // an entry with times gets the default's, as in `opjudge run`
};

// An operator's reference is measured before any team's submission for it. The devices are of one back end, and
// the first is driven by the calling thread. One that cannot be used is left out, unless it is the last of its
// model. The observer is called by one thread at a time. The first exception ends the work and is thrown again.
void schedule(std::vector<Assignment> assignments, const std::vector<Device*>& devices, Workload& workload,
              Observer& observer, const ScheduleOptions& options = {});

class Scheduler;

// The same for assignments that arrive while the devices work, on threads of its own. Each is forgotten once it is
// done, so after drift only those since the last reading are measured again.
class AssignmentStream {
 public:
  AssignmentStream(std::vector<Device*> devices, Workload& workload, Observer& observer,
                   const ScheduleOptions& options = {});
  AssignmentStream(const AssignmentStream&) = delete;
  AssignmentStream& operator=(const AssignmentStream&) = delete;
  // Drops what has not begun, and waits for the rest.
  ~AssignmentStream();

  // Any thread may call it. An exception that ends the work is given to Workload::fail for each assignment that was
  // waiting, and from then on it is thrown here.
  void add(Assignment assignment);
  // Waits until all are done. None may be added after it.
  void finish();

 private:
  std::vector<Device*> devices_;
  std::unique_ptr<Scheduler> scheduler_;
  std::jthread thread_;
};

// Builds all, and then judges them in order on one device, with no drift check. The observer hears only of
// progress.
std::vector<JudgeResult> judge_all(std::vector<Assignment> assignments, Device& device, Observer& observer);

// As many as cores and memory allow. A GPU's referee and runner need a core each.
std::size_t compiler_count(std::size_t gpus_at_work);

// About how long `schedule` takes.
Seconds estimate_duration(const std::vector<Assignment>& assignments, const Backend& backend, std::size_t devices);

}  // namespace opjudge
