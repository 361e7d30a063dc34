// The threads of a scheduler. One mutex guards all that they share.
#include "harness/queue/scheduler/scheduler.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <ranges>

#include "harness/judge/reference_times.hpp"
#include "harness/queue/scheduler/assignment_queue.hpp"
#include "harness/queue/scheduler/drift_monitor.hpp"

namespace opjudge {

class SchedulerThreads {
 public:
  enum class Phase : unsigned char {
    open,     // more may be added
    closed,   // the threads end once all is done
    stopped,  // they end once what has begun is done
  };

  SchedulerThreads(const std::vector<Device*>& devices, Workload& workload, Observer& observer,
                   const ScheduleOptions& options)
      : workload_(workload), observer_(observer), options_(options), states_(devices), queue_(options) {
    for (Device* device : devices) add_device(*device, devices.size());
    const bool is_host = devices.front()->backend().is_host;
    compilers_ = compiler_count(options.build_first || is_host ? 0 : devices.size());
  }

  // Until its phase or a failure ends it. The calling thread is the first lane. Returns the failure, or null.
  std::exception_ptr run() {
    {
      std::vector<std::jthread> threads;
      const std::size_t builders = AssignmentQueue::threads_for(compilers_);
      threads.reserve(builders + lanes_.size());
      for (std::size_t i = 0; i < builders; ++i)
        threads.emplace_back([this] { note_failure_of([this] { build_ahead(); }); });
      for (Lane& lane : lanes_ | std::views::drop(1)) threads.emplace_back([this, &lane] { drive(lane); });
      drive(lanes_.front());
    }
    Lock lock(mutex_);
    const std::list<Item> left = queue_.take_all();
    const std::exception_ptr failure = failure_;
    lock.unlock();
    for (const Item& item : left) {
      if (failure) note_failure_of([&] { workload_.fail(item.assignment, failure); });
    }
    return failure;
  }

  void add(std::vector<Assignment> assignments) {
    Lock lock(mutex_);
    if (const std::exception_ptr failure = failure_) {
      lock.unlock();
      for (const Assignment& assignment : assignments) workload_.fail(assignment, failure);
      return;
    }
    for (Assignment& assignment : assignments) queue_.add(std::move(assignment));
    changed_.notify_all();
  }

  void drain() {
    Lock lock(mutex_);
    changed_.wait(
        lock, [this] { return (queue_.is_empty() && std::ranges::none_of(lanes_, &Lane::is_busy)) || failure_; });
    for (SharedDevice& shared : devices_) shared.owes_last_look = true;
    changed_.notify_all();
    const auto is_done = [this](const SharedDevice& shared) {
      return !shared.owes_last_look || is(shared, DeviceState::ended);
    };
    changed_.wait(lock, [&] { return std::ranges::all_of(devices_, is_done); });
    queue_.forget_estimates();
  }

  void enter(Phase phase) {
    const Lock lock(mutex_);
    phase_ = phase;
    changed_.notify_all();
  }

  bool has_failed() const {
    const Lock lock(mutex_);
    return failure_ != nullptr;
  }

  Device& in_use_for(Device& model) const { return states_.in_use_for(model); }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Item = AssignmentQueue::Item;
  using State = AssignmentQueue::State;
  using Need = AssignmentQueue::Need;
  using DeviceState = DeviceStates::State;

  // The queue's choices depend on the time too.
  static constexpr std::chrono::milliseconds between_looks{500};

  // One device, and what its lanes share.
  struct SharedDevice {
    Device& device;
    LaneLimit limit{};
    bool has_several_lanes = false;
    bool owes_last_look = false;
    std::unique_ptr<DriftMonitor> drift;  // null if nobody looks for drift
  };

  struct Lane {
    SharedDevice& shared;
    std::unique_ptr<Device> own_device;  // null in a device's first lane
    bool is_busy = false;
    std::string loaded_operator;  // empty until it has a referee

    Device& device() const { return own_device ? *own_device : shared.device; }
    bool is_first() const { return !own_device; }
  };

  void add_device(Device& device, std::size_t devices) {
    SharedDevice& shared = devices_.emplace_back(SharedDevice{device});
    lanes_.push_back({shared});
    if (options_.recheck_interval) {
      shared.drift = std::make_unique<DriftMonitor>(device, states_, options_, workload_,
                                                    [this](const std::string& text) { warn(text); });
    }
    if (options_.in_order || options_.direct) return;
    const std::size_t most_lanes = lane_count(device, devices);
    shared.limit = LaneLimit(most_lanes);
    for (std::size_t i = 1; i < AssignmentQueue::threads_for(most_lanes); ++i) {
      std::unique_ptr<Device> another = device.another();
      if (!another) break;
      lanes_.push_back({shared, std::move(another)});
      shared.has_several_lanes = true;
    }
  }

  void warn(const std::string& text) {
    const Lock lock(mutex_);
    observer_.warn(text);
  }

  bool is(const SharedDevice& shared, DeviceState state) const { return states_.of(shared.device) == state; }

  void note_failure_of(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      const Lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  // False if the work has thrown. The workload decides whether that ends the others' work too.
  bool attempt(const Assignment& assignment, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (...) {
      const std::exception_ptr error = std::current_exception();
      note_failure_of([&] { workload_.fail(assignment, error); });
      return false;
    }
  }

  // It needs the lock.
  bool is_over() const {
    return failure_ || phase_ == Phase::stopped || (phase_ == Phase::closed && queue_.is_empty());
  }

  void build_ahead() {
    Lock lock(mutex_);
    while (!is_over()) {
      Item* item = queue_.next_to_build(compilers_);
      if (item == nullptr) {
        changed_.wait_for(lock, between_looks);
        continue;
      }
      queue_.set_state(*item, State::building);
      if (options_.build_first) observer_.progress(queue_.share_built(), "compiling");
      lock.unlock();
      const bool is_built = attempt(item->assignment, [&] { build_program(item->assignment); });
      lock.lock();
      if (is_built) {
        queue_.set_state(*item, State::ready);
      } else {
        queue_.remove(*item);
      }
      changed_.notify_all();
    }
  }

  void build_program(Assignment& assignment) {
    workload_.prepare(assignment);
    const auto has_model = [&](const SharedDevice& shared) { return shared.device.model() == assignment.model; };
    const Device& device = std::ranges::find_if(devices_, has_model)->device;
    assignment.submission.program = build(assignment.submission, assignment.rules, device);
  }

  void drive(Lane& lane) {
    note_failure_of([&] {
      if (lane.is_first()) open(lane.shared);
      judge_until_over(lane);
    });
    const Lock lock(mutex_);
    if (lane.is_first()) states_.set(lane.device(), DeviceState::ended);
    changed_.notify_all();
  }

  // One that cannot be used is left out, unless it is the last of its model.
  void open(SharedDevice& shared) {
    try {
      if (!options_.direct) shared.device.require_sharing();
      const Lock lock(mutex_);
      states_.set(shared.device, DeviceState::working);
      changed_.notify_all();
    } catch (const Unavailable& cause) {
      const Lock lock(mutex_);
      states_.set(shared.device, DeviceState::ended);
      if (!states_.has_stand_in(shared.device)) throw;
      observer_.warn(fmt::format("the device {} is left out: {}", shared.device.facts().identity, cause.what()));
    }
  }

  void judge_until_over(Lane& lane) {
    SharedDevice& shared = lane.shared;
    Lock lock(mutex_);
    while (!is_over() && !is(shared, DeviceState::ended)) {
      if (lane.is_first() && shared.owes_last_look) {
        lock.unlock();
        if (shared.drift) shared.drift->look_at_end_of_work(lane.device());
        lock.lock();
        shared.owes_last_look = false;
      } else if (Item* item = next_for(lane)) {
        queue_.set_state(*item, State::judging, &shared.device);
        lane.is_busy = true;
        lane.loaded_operator = item->operator_name;
        if (item->need == Need::whole_device) free_memory_of_others(lane);
        changed_.notify_all();
        lock.unlock();
        judge_item(*item, lane);
        if (shared.drift) shared.drift->look_if_due(lane.device());
        lock.lock();
        lane.is_busy = false;
      } else {
        changed_.wait_for(lock, between_looks);
        continue;
      }
      changed_.notify_all();
    }
  }

  // It needs the lock. An idle lane is better placed if its device has less to do, if it has the item's operator
  // loaded, or if it has a referee at all.
  Item* next_for(const Lane& lane) {
    if (!is(lane.shared, DeviceState::working) || queue_.is_empty()) return nullptr;
    const auto next_of = [&](const Lane& one) {
      return queue_.next_to_judge({one.shared.device, one.loaded_operator, one.shared.limit});
    };
    Item* item = next_of(lane);
    if (item == nullptr) return nullptr;
    const auto cost_for = [&](const Lane& one) {
      const bool must_load = one.loaded_operator != item->operator_name;
      const bool must_start = one.loaded_operator.empty() && !one.is_first();
      return std::tuple(queue_.judging_on(one.shared.device), must_load, must_start);
    };
    const auto is_better_placed = [&](const Lane& other) {
      return !other.is_busy && is(other.shared, DeviceState::working) && cost_for(other) < cost_for(lane) &&
             next_of(other) == item;
    };
    return std::ranges::any_of(lanes_, is_better_placed) ? nullptr : item;
  }

  // It needs the lock.
  void free_memory_of_others(const Lane& lane) {
    for (Lane& other : lanes_) {
      if (&other.shared != &lane.shared || other.is_busy) continue;
      other.device().free_memory();
      other.loaded_operator.clear();
    }
  }

  // Most failures while memory is short are the submission's own. To repeat each alone would idle the device.
  static Need need_after(const WasCrowded& crowded, Need need) {
    if (crowded.verdict == Verdict::skipped)
      return need < Need::idle_device ? Need::idle_device : Need::whole_device;
    return need == Need::lane && crowded.verdict != Verdict::memory_limit ? Need::lane_again : Need::whole_device;
  }

  void judge_item(Item& item, Lane& lane) {
    SharedDevice& shared = lane.shared;
    Assignment assignment = item.assignment;
    assignment.rules.options.shares_device = shared.has_several_lanes && item.need != Need::whole_device;
    Claim claim;
    std::optional<Need> greater_need;  // if it was crowded
    std::optional<bool> had_room;      // known if it has been judged
    bool is_for_another_device = false;
    attempt(assignment, [&] {
      claim = workload_.begin(assignment, item.is_deferred);
      if (claim.kind != Claim::Kind::granted) return;
      is_for_another_device = shared.drift && !shared.drift->may_judge(lane.device(), assignment);
      if (is_for_another_device) return;
      try {
        const JudgeResult result = judge_claimed(item, assignment, lane);
        had_room = result.had_room;
        workload_.finish(assignment, result);
        if (shared.drift) shared.drift->note_measured(assignment, result.entry);
      } catch (const WasCrowded& crowded) {
        greater_need = need_after(crowded, item.need);
      }
    });
    claim.lock.close();

    const Lock lock(mutex_);
    if (!item.must_be_alone()) {
      if (greater_need) shared.limit.note_crowding();
      if (had_room) shared.limit.note_end(*had_room);
    }
    item.need = greater_need.value_or(item.need);
    if (claim.kind == Claim::Kind::try_later) item.is_deferred = true;
    if (greater_need || is_for_another_device || claim.kind == Claim::Kind::try_later) {
      queue_.set_state(item, State::ready);
    } else {
      queue_.remove(item);
    }
  }

  JudgeResult judge_claimed(Item& item, const Assignment& assignment, const Lane& lane) {
    Device& device = lane.device();
    DriftMonitor* drift = lane.shared.drift.get();
    ProgressObserver progress(
        [&](double fraction, const std::string& doing) { show(item, device, fraction, doing); });
    JudgeResult result = judge(assignment.submission, assignment.rules, device, progress);
    workload_.review(assignment, result, device, progress);
    if (drift != nullptr) drift->after_judging(device, assignment, result.entry, expected_duration());
    if (options_.recent_reference) add_recent_reference_times(result.entry, assignment.rules, device, progress);
    return result;
  }

  Seconds expected_duration() const {
    const Lock lock(mutex_);
    return queue_.estimate_of_all() / static_cast<double>(devices_.size());
  }

  void show(Item& item, const Device& device, double fraction, const std::string& doing) {
    workload_.note_progress(item.assignment, fraction);
    const Lock lock(mutex_);
    item.progress = fraction;
    const SubmissionRecord& record = item.assignment.submission.record;
    observer_.progress(queue_.share_judged(),
                       fmt::format("{} {} {} {}", device.backend().name, record.team, record.operator_name, doing));
  }

  Workload& workload_;
  Observer& observer_;
  const ScheduleOptions options_;
  std::size_t compilers_ = 1;
  DeviceStates states_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Phase phase_ = Phase::open;
  std::exception_ptr failure_;
  AssignmentQueue queue_;
  std::deque<SharedDevice> devices_;
  std::deque<Lane> lanes_;
};

Scheduler::Scheduler(const std::vector<Device*>& devices, Workload& workload, Observer& observer,
                     const ScheduleOptions& options)
    : threads_(std::make_unique<SchedulerThreads>(devices, workload, observer, options)),
      first_device_([this] { threads_->run(); }) {}

Scheduler::~Scheduler() { threads_->enter(SchedulerThreads::Phase::stopped); }

void Scheduler::add(std::vector<Assignment> assignments) { threads_->add(std::move(assignments)); }

// A scheduler that has failed still owes each waiting assignment its Workload::fail.
void Scheduler::drain() {
  threads_->drain();
  if (has_failed() && first_device_.joinable()) first_device_.join();
}

bool Scheduler::has_failed() const { return threads_->has_failed(); }

Device& Scheduler::in_use_for(Device& model) const { return threads_->in_use_for(model); }

void schedule(std::vector<Assignment> assignments, const std::vector<Device*>& devices, Workload& workload,
              Observer& observer, ScheduleOptions options) {
  if (assignments.empty()) return;
  // A mistake in an operator ends the work before it begins.
  for (const Assignment& assignment : assignments) devices.front()->parts_of(assignment.rules.op());
  options.direct = assignments.front().rules.options.direct;
  SchedulerThreads threads(devices, workload, observer, options);
  threads.add(std::move(assignments));
  threads.enter(SchedulerThreads::Phase::closed);
  if (const std::exception_ptr failure = threads.run()) std::rethrow_exception(failure);
}

}  // namespace opjudge
