// Judges submissions as they are added. One mutex guards all that the compilers' and the devices' threads share.
#include "harness/queue/scheduler/scheduler.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

#include "harness/judge/reference_times.hpp"
#include "harness/queue/scheduler/drift_watch.hpp"

namespace opjudge {

class SchedulerThreads {
 public:
  SchedulerThreads(std::vector<Device*> devices, Workload& workload, Observer& observer,
                   const ScheduleOptions& options)
      : devices_(std::move(devices)),
        backend_(devices_.front()->backend()),
        workload_(workload),
        observer_(observer),
        options_(options) {
    for (const Device* device : devices_) ++usable_devices_[device->model()];
  }

  // Until it is closed and all is done, it is stopped, or it fails. Returns the failure, or null.
  std::exception_ptr run() {
    {
      const bool has_all_cores = options_.build_first || backend_.is_host;
      std::vector<std::jthread> threads;
      for (std::size_t left = compiler_count(has_all_cores ? 0 : devices_.size()); left > 0; --left)
        threads.emplace_back([this] { note_failure_of([this] { build_ahead(); }); });
      for (std::size_t i = 1; i < devices_.size(); ++i) threads.emplace_back([this, i] { drive(*devices_[i]); });
      drive(*devices_.front());
    }
    Lock lock(mutex_);
    const std::list<Item> left = std::exchange(queue_, {});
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
    for (Assignment& assignment : assignments) {
      const State state = assignment.submission.program ? State::ready : State::unbuilt;
      estimate_of_all_ += assignment.estimate;
      queue_.push_back({std::move(assignment), state});
    }
    changed_.notify_all();
  }

  void drain() {
    Lock lock(mutex_);
    changed_.wait(lock, [this] { return queue_.empty() || failure_; });
    ++drains_;
    devices_drained_ = 0;
    changed_.notify_all();
    changed_.wait(lock, [this] { return devices_drained_ >= devices_at_work_; });
    estimate_of_all_ = estimate_of_done_ = Seconds{0};
  }

  enum class Phase : unsigned char { open, closed, stopped };

  void enter(Phase phase) {
    const Lock lock(mutex_);
    phase_ = phase;
    changed_.notify_all();
  }

  bool has_failed() const {
    const Lock lock(mutex_);
    return failure_ != nullptr;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  enum class State : unsigned char { unbuilt, building, ready, measuring };

  struct Item {
    Assignment assignment;
    State state = State::unbuilt;
    bool is_deferred = false;  // the workload has said `try_later`
    double fraction = 0;
    bool is_reference = assignment.submission.is_reference;  // the submission is a compiler's own while it builds
  };
  using ItemPlace = std::list<Item>::iterator;

  // What one device's thread keeps.
  struct DeviceState {
    Device& device;
    std::shared_ptr<const void> owner_of_watched_rules;
    std::optional<DriftWatch> watch;
    std::optional<std::string> noise;
    Strings doubts;  // about all that it measures from now on
    std::vector<Measured> measured;
    std::size_t vouched_for = 0;  // how many of those came before the last good reading
    std::size_t drains = 0;
  };

  // While one lives, no compiler runs. They would disturb all measuring on the CPU, and elsewhere that which others
  // are held against: on an H100, a default that allocates took 10% longer while its host was compiling.
  class CompilersPaused {
   public:
    explicit CompilersPaused(SchedulerThreads& owner) : owner_(owner) {
      Lock lock(owner_.mutex_);
      ++owner_.pauses_;
      owner_.changed_.wait(lock, [this] { return owner_.building_ == 0; });
    }
    CompilersPaused(const CompilersPaused&) = delete;
    CompilersPaused& operator=(const CompilersPaused&) = delete;
    ~CompilersPaused() {
      const Lock lock(owner_.mutex_);
      --owner_.pauses_;
      owner_.changed_.notify_all();
    }

   private:
    SchedulerThreads& owner_;
  };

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

  void warn(const std::string& text) {
    const Lock lock(mutex_);
    observer_.warn(text);
  }

  // These four need the lock.
  bool is_ending() const { return failure_ || phase_ == Phase::stopped; }

  void remove(ItemPlace item) {
    estimate_of_done_ += item->assignment.estimate;
    queue_.erase(item);
    changed_.notify_all();
  }

  ItemPlace next_to_build() {
    auto next = queue_.end();
    for (auto item = queue_.begin(); item != queue_.end(); ++item) {
      if (item->state != State::unbuilt) continue;
      if (item->assignment.is_urgent) return item;
      if (next == queue_.end()) next = item;
    }
    return next;
  }

  ItemPlace next_to_measure(const std::string& model) {
    std::set<std::string> awaited;  // operators whose reference has yet to be measured
    for (const Item& item : queue_) {
      if (options_.build_first && (item.state == State::unbuilt || item.state == State::building))
        return queue_.end();
      if (item.is_reference && item.assignment.model == model) awaited.insert(item.assignment.rules.op().name);
    }
    const auto priority = [](const Item& item) { return std::pair(!item.is_deferred, item.assignment.is_urgent); };
    auto next = queue_.end();
    for (auto item = queue_.begin(); item != queue_.end(); ++item) {
      const Assignment& assignment = item->assignment;
      if (assignment.model != model) continue;
      if (options_.in_order) return item->state == State::ready ? item : queue_.end();
      const bool waits = !item->is_reference && awaited.contains(assignment.rules.op().name);
      if (item->state == State::ready && !waits && (next == queue_.end() || priority(*item) > priority(*next)))
        next = item;
    }
    return next;
  }

  void build_ahead() {
    Lock lock(mutex_);
    while (!is_ending() && devices_at_work_ > 0) {
      const auto item = pauses_ > 0 ? queue_.end() : next_to_build();
      if (item == queue_.end()) {
        changed_.wait(lock);
        continue;
      }
      item->state = State::building;
      ++building_;
      if (options_.build_first) {
        const auto place = static_cast<double>(std::distance(queue_.begin(), item));
        observer_.progress(place / static_cast<double>(queue_.size()), "compiling");
      }
      lock.unlock();
      Assignment& assignment = item->assignment;
      const bool is_built = attempt(assignment, [&] {
        workload_.prepare(assignment);
        const Device& device = **std::ranges::find(devices_, assignment.model, &Device::model);
        assignment.submission.program = build(assignment.submission, assignment.rules, device);
      });
      lock.lock();
      item->state = State::ready;
      if (!is_built) remove(item);
      --building_;
      changed_.notify_all();
    }
  }

  void drive(Device& device) {
    note_failure_of([&] {
      DeviceState state{device};
      if (is_usable(device)) measure_until_the_end(state);
    });
    const Lock lock(mutex_);
    --devices_at_work_;
    changed_.notify_all();
  }

  bool is_usable(Device& device) {
    try {
      if (!options_.direct) device.require_sharing();
      return true;
    } catch (const Unavailable& cause) {
      const Lock lock(mutex_);
      if (--usable_devices_[device.model()] == 0) throw;
      observer_.warn(fmt::format("the device {} is left out: {}", device.facts().identity, cause.what()));
      return false;
    }
  }

  void measure_until_the_end(DeviceState& state) {
    constexpr double share_of_interval_at_a_drain = 0.1;
    Lock lock(mutex_);
    while (!is_ending() && (phase_ == Phase::open || !queue_.empty())) {
      if (state.drains != drains_) {
        state.drains = drains_;
        lock.unlock();
        if (look_for_drift_after(share_of_interval_at_a_drain, state)) forget_measured(state);
        lock.lock();
        ++devices_drained_;
        changed_.notify_all();
      } else if (const auto item = next_to_measure(state.device.model()); item != queue_.end()) {
        item->state = State::measuring;
        lock.unlock();
        judge_item(item, state);
        look_for_drift_after(1, state);
        lock.lock();
      } else {
        changed_.wait(lock);
      }
    }
  }

  void judge_item(ItemPlace item, DeviceState& state) {
    Assignment assignment = item->assignment;
    Claim claim;
    attempt(assignment, [&] {
      claim = workload_.begin(assignment, item->is_deferred);
      if (claim.kind != Claim::Kind::granted) return;
      const JudgeResult result = measure(*item, assignment, state);
      workload_.finish(assignment, result);
      const Entry& entry = result.entry;
      if (state.watch && entry.has_times())
        state.measured.push_back(
            {{entry.team, entry.operator_name}, entry.device, entry.seed, assignment.is_repeat});
    });
    claim.lock.close();
    const Lock lock(mutex_);
    if (claim.kind != Claim::Kind::try_later) return remove(item);
    item->is_deferred = true;
    item->state = State::ready;
    changed_.notify_all();
  }

  JudgeResult measure(Item& item, Assignment& assignment, DeviceState& state) {
    const Submission& submission = assignment.submission;
    JudgeOptions& options = assignment.rules.options;
    const bool lacks_watch = options_.recheck_interval && !state.watch;
    if (options_.recheck_interval) {
      if (!state.noise) state.noise = noise_on(state.device);
      options.noise = *state.noise;
    }
    if (lacks_watch && options.reference && submission.program->can_run())
      begin_watch(state, assignment, *options.reference);
    if (!submission.is_reference) options.doubts = state.doubts;

    ProgressObserver progress([&](double fraction, const std::string& doing) { show(item, fraction, doing); });
    std::optional<CompilersPaused> pause;
    if (backend_.is_host || submission.is_reference) pause.emplace(*this);
    JudgeResult result = judge(submission, assignment.rules, state.device, progress);
    workload_.review(assignment, result, state.device, progress);
    pause.reset();

    if (lacks_watch && submission.is_reference && is_long_enough_to_watch())
      begin_watch(state, assignment, result.entry);
    if (options_.recent_reference && result.entry.has_times()) {
      // A batch meets hundreds of problems, and to wait out a long compile for each would leave a GPU idle.
      const bool is_spared = assignment.rules.op().problem && !backend_.is_host;
      if (!is_spared && !has_recent_reference_times(assignment.rules, state.device)) pause.emplace(*this);
      add_recent_reference_times(result.entry, assignment.rules, state.device, progress);
    }
    return result;
  }

  void show(Item& item, double fraction, const std::string& doing) {
    workload_.note_progress(item.assignment, fraction);
    const Lock lock(mutex_);
    item.fraction = fraction;
    Seconds done = estimate_of_done_;
    for (const Item& each : queue_) done += each.fraction * each.assignment.estimate;
    const SubmissionRecord& record = item.assignment.submission.record;
    observer_.progress(done / estimate_of_all_,
                       fmt::format("{} {} {} {}", backend_.name, record.team, record.operator_name, doing));
  }

  static std::string noise_on(Device& device) {
    Strings findings;
    for (const Diagnostic& source : device.sources_of_noise())
      findings.push_back(source.subject + ": " + source.finding);
    return printable(join(findings, "; "));
  }

  bool is_long_enough_to_watch() const {
    const Lock lock(mutex_);
    return estimate_of_all_ / static_cast<double>(devices_.size()) >= *options_.recheck_interval / 30;
  }

  void begin_watch(DeviceState& state, const Assignment& assignment, const Entry& reference) {
    const CompilersPaused pause(*this);
    state.owner_of_watched_rules = assignment.owner;
    const double change = state.watch.emplace(state.device, assignment.rules, reference).change_since_reference();
    if (change == 0 || reference.provenance.judged_at >= began_) return;
    state.doubts = {fmt::format("the device had drifted by {:+.0f}%", 100 * change)};
    warn(fmt::format(
        "the default {}'s time has changed by {:+.0f}% on {} since {}; rejudge measures every entry as "
        "the machine is now",
        assignment.rules.op().name, 100 * change, state.device.model(), reference.provenance.judged_at));
  }

  static void forget_measured(DeviceState& state) {
    state.measured.clear();
    state.vouched_for = 0;
  }

  // If that share of the interval has passed since the last reading. Returns whether it has.
  bool look_for_drift_after(double share, DeviceState& state) {
    if (!state.watch || state.watch->age() < share * *options_.recheck_interval) return false;
    std::optional<CompilersPaused> pause(std::in_place, *this);
    const DriftWatch::Drift drift = state.watch->check();
    pause.reset();
    state.noise.reset();
    if (drift.change != 0) report_drift(drift, state);
    state.vouched_for = state.measured.size();
    return true;
  }

  void report_drift(const DriftWatch::Drift& drift, DeviceState& state) {
    const std::size_t first = drift.lasting ? 0 : state.vouched_for;
    std::size_t due_again = 0;
    for (std::size_t i = first; i < state.measured.size(); ++i) {
      workload_.note_drift(state.measured[i]);
      if (!state.measured[i].is_repeat) ++due_again;
    }
    state.measured.resize(first);
    warn(fmt::format("{} has drifted by {:+.0f}%{}; {}", state.device.model(), 100 * drift.change,
                     drift.lasting ? "" : " and come back",
                     due_again == 0 ? "its entries have been measured twice, and are marked"
                                    : fmt::format("measuring {} entries again", due_again)));
  }

  const std::vector<Device*> devices_;
  const Backend& backend_;
  Workload& workload_;
  Observer& observer_;
  const ScheduleOptions options_;
  const std::string began_ = devices_.front()->time().timestamp();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Phase phase_ = Phase::open;
  std::exception_ptr failure_;
  std::list<Item> queue_;                      // a list, since items are pointed to while it changes
  std::map<std::string, int> usable_devices_;  // by model
  std::size_t devices_at_work_ = devices_.size();
  std::size_t drains_ = 0;
  std::size_t devices_drained_ = 0;
  int building_ = 0;
  int pauses_ = 0;
  Seconds estimate_of_all_{0};  // since the last drain
  Seconds estimate_of_done_{0};
};

Scheduler::Scheduler(std::vector<Device*> devices, Workload& workload, Observer& observer,
                     const ScheduleOptions& options)
    : threads_(std::make_unique<SchedulerThreads>(std::move(devices), workload, observer, options)),
      first_device_([this] { threads_->run(); }) {}

Scheduler::~Scheduler() { threads_->enter(SchedulerThreads::Phase::stopped); }

void Scheduler::add(std::vector<Assignment> assignments) { threads_->add(std::move(assignments)); }

// A scheduler that has failed still owes each waiting assignment its Workload::fail.
void Scheduler::drain() {
  threads_->drain();
  if (has_failed() && first_device_.joinable()) first_device_.join();
}

bool Scheduler::has_failed() const { return threads_->has_failed(); }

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
