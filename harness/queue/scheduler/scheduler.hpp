// Judges submissions as they are added: compilers run ahead, and each device has several lanes. A lane is a thread
// with a referee, and judges one submission at a time. Referees take turns at what is timed.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "harness/queue/scheduler/workload.hpp"

namespace opjudge {

class SchedulerThreads;

// The devices are of one back end. One that cannot be used is left out, unless it is the last of its model. An
// operator's reference is measured before any team's submission for it that is waiting. The observer is called by
// one thread at a time.
class Scheduler {
 public:
  Scheduler(const std::vector<Device*>& devices, Workload& workload, Observer& observer,
            const ScheduleOptions& options = {});
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  // Drops what has not begun, and waits for the rest.
  ~Scheduler();

  // Any thread may call it. Once the scheduler has failed, each goes to Workload::fail.
  void add(std::vector<Assignment> assignments);
  // Waits until all are done, and the devices have looked for drift if that is due. Until more is added, the
  // caller may use them.
  void drain();
  bool has_failed() const;
  // The first device of that one's model that has not been left out or set aside, or else itself.
  Device& in_use_for(Device& model) const;

 private:
  std::unique_ptr<SchedulerThreads> threads_;
  std::jthread first_device_;
};

// Judges that list, with the first device driven by the calling thread. The first exception that the workload lets
// through ends the work, and is thrown again.
void schedule(std::vector<Assignment> assignments, const std::vector<Device*>& devices, Workload& workload,
              Observer& observer, ScheduleOptions options = {});

// Builds all, and then judges them on one device, with no drift check. The results are in their order.
std::vector<JudgeResult> judge_all(std::vector<Assignment> assignments, Device& device, Observer& observer,
                                   ScheduleOptions options);

// As many as cores and memory allow. A GPU's referee and runner need a core each.
std::size_t compiler_count(std::size_t gpus_at_work);

// How many submissions one of so many devices may judge side by side, as cores and memory allow.
std::size_t lane_count(const Device& device, std::size_t devices);

// About how long the scheduler takes.
Seconds estimate_duration(const std::vector<Assignment>& assignments, const Backend& backend, std::size_t devices);

}  // namespace opjudge
