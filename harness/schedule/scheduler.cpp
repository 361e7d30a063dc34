// Judges many submissions. One mutex guards all that the compilers' and the devices' threads share.
#include "harness/schedule/scheduler.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <list>
#include <mutex>
#include <span>
#include <thread>

#include "harness/judge/reference_times.hpp"
#include "harness/schedule/queue_item.hpp"

namespace opjudge {

class Scheduler {
  using State = QueueItem::State;
  using Lock = std::unique_lock<std::mutex>;

 public:
  // With no assignments it is a stream, and waits for some until it is closed.
  Scheduler(std::vector<Assignment> assignments, const std::vector<Device*>& devices, Workload& workload,
            Observer& observer, const ScheduleOptions& options)
      : is_stream_(assignments.empty()),
        devices_(devices),
        backend_(devices.front()->backend()),
        time_(devices.front()->time()),
        workload_(workload),
        observer_(observer),
        options_(options),
        estimate_(estimate_duration(assignments, backend_, devices.size())),
        direct_(!is_stream_ && assignments.front().rules.options.direct) {
    for (Assignment& assignment : assignments) enqueue(std::move(assignment));
    for (const Device* device : devices) ++usable_devices_[device->model()];
  }

  void run() {
    // A mistake in an operator ends the work before it begins.
    if (!is_stream_) {
      for (const QueueItem& item : queue_) builder_for(item).parts_of(item.assignment.rules.op());
    }
    {
      const std::size_t most = compiler_count(build_first_ || backend_.is_host ? 0 : devices_.size());
      const std::size_t compilers = is_stream_ ? most : std::min(most, queue_.size());
      std::vector<std::jthread> threads;
      threads.reserve(compilers + devices_.size());
      for (std::size_t i = 0; i < compilers; ++i)
        threads.emplace_back([this] { guarded([this] { build_ahead(); }); });
      for (std::size_t i = 1; i < devices_.size(); ++i)
        threads.emplace_back([this, i] { guarded([this, i] { drive(*devices_[i]); }); });
      guarded([this] { drive(*devices_.front()); });
    }
    if (!failure_) return;
    if (!is_stream_) std::rethrow_exception(failure_);
    const std::list<QueueItem> waiting = (Lock(mutex_), std::exchange(queue_, {}));
    for (const QueueItem& item : waiting) {
      if (item.state != State::done) guarded([&] { workload_.fail(item.assignment, failure_); });
    }
  }

  void add(Assignment assignment) {
    locked([&] { failure_ ? std::rethrow_exception(failure_) : enqueue(std::move(assignment)); });
  }

  void close(bool drop_waiting) {
    locked([&] { open_ = false, dropping_ = drop_waiting; });
  }

 private:
  template <class Change>
  void locked(Change change) {
    const Lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      locked([&] { failure_ = failure_ ? failure_ : std::current_exception(); });
    }
  }

  // False if it has thrown, and the workload lets the others go on.
  bool attempt(const Assignment& assignment, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (...) {
      workload_.fail(assignment, std::current_exception());
      return false;
    }
  }

  void forget_finished() {
    if (is_stream_)
      queue_.remove_if([](const QueueItem& item) { return item.state == State::done && item.watchers == 0; });
  }

  void enqueue(Assignment assignment) {
    const State state = assignment.submission.program ? State::ready : State::unbuilt;
    queue_.push_back({std::move(assignment), state});
  }

  bool any_in(std::initializer_list<State> states) const {
    return std::ranges::any_of(queue_,
                               [&](const QueueItem& item) { return std::ranges::count(states, item.state) > 0; });
  }

  const Device& builder_for(const QueueItem& item) const {
    return **std::ranges::find(devices_, item.assignment.model, &Device::model);
  }

  // Compilers would disturb it: all measuring on the CPU, and elsewhere that which others are held against. On an
  // H100, a default that allocates took 10% longer while its host was compiling.
  template <class Work>
  auto without_compilers(Work work) {
    const auto resume = [this](Scheduler*) { locked([this] { --pauses_; }); };
    Lock lock(mutex_);
    ++pauses_;
    changed_.wait(lock, [this] { return building_ == 0; });
    lock.unlock();
    const std::unique_ptr<Scheduler, decltype(resume)> pause(this, resume);
    return work();
  }

  // It stays until the devices are done, since a result can make another submission due.
  void build_ahead() {
    for (Lock lock(mutex_); !failure_ && devices_left_ > 0;) {
      const auto next = std::ranges::find(queue_, State::unbuilt, &QueueItem::state);
      if (next == queue_.end() || pauses_ > 0 || dropping_) {
        changed_.wait(lock);
        continue;
      }
      QueueItem& item = *next;
      item.state = State::building;
      ++building_;
      if (build_first_)
        observer_.progress(
            static_cast<double>(std::distance(queue_.begin(), next)) / static_cast<double>(queue_.size()),
            "compiling");
      lock.unlock();
      bool built = false;
      guarded([&] {
        Assignment& one = item.assignment;
        built = attempt(one, [&] { one.submission.program = build(one.submission, one.rules, builder_for(item)); });
      });
      lock.lock();
      item.state = built ? State::ready : State::done;
      forget_finished();
      --building_;
      changed_.notify_all();
    }
  }

  void drive(Device& device) {
    const auto leave = [this](Scheduler*) { locked([this] { --devices_left_; }); };
    const std::unique_ptr<Scheduler, decltype(leave)> presence(this, leave);
    if (!is_usable(device)) return;
    DeviceState state{device};
    const auto recheck_after = [&](int parts) {
      return state.watch && state.watch->age() >= options_.recheck_interval.value() / parts && recheck(state);
    };
    do {
      while (QueueItem* item = take(device.model())) {
        serve(*item, state);
        recheck_after(1);
      }
    } while (!has_failed() && recheck_after(10));
  }

  bool has_failed() {
    const Lock lock(mutex_);
    return failure_ != nullptr;
  }

  bool is_usable(Device& device) {
    try {
      if (!direct_) device.require_sharing();
      return true;
    } catch (const Unavailable& cause) {
      const Lock lock(mutex_);
      if (--usable_devices_[device.model()] == 0) throw;
      observer_.warn(fmt::format("the device {} is left out: {}", device.facts().identity, cause.what()));
      return false;
    }
  }

  // Waits for an item that is built and whose reference is done. Null once there will be none for this device.
  QueueItem* take(const std::string& model) {
    for (Lock lock(mutex_); !failure_ && !dropping_; changed_.wait(lock)) {
      if (build_first_ && any_in({State::unbuilt, State::building})) continue;
      std::vector<const Operator*> awaited;
      QueueItem* best = nullptr;
      bool more = false;
      for (QueueItem& item : queue_) {
        if (item.state == State::done || item.assignment.model != model) continue;
        if (options_.in_order && std::exchange(more, true)) break;
        more = true;  // also one that is being measured, which may have a follow-up
        const Operator* op = &item.assignment.rules.op();
        if (std::ranges::count(awaited, op) > 0) continue;
        if (item.assignment.submission.is_reference) awaited.push_back(op);
        if (item.state == State::ready && (best == nullptr || (best->deferred && !item.deferred))) best = &item;
      }
      if (best != nullptr) best->state = State::measuring;
      if (best != nullptr || (!more && !open_)) return best;
    }
    return nullptr;
  }

  void serve(QueueItem& item, DeviceState& state) {
    Assignment assignment = item.assignment;
    Permit permit = workload_.begin(assignment, item.deferred);
    if (permit.kind == Permit::Kind::try_later)
      return locked([&] { item.deferred = true, item.state = State::ready; });
    JudgeResult result;
    if (permit.kind == Permit::Kind::granted &&
        attempt(assignment, [&] { result = measure(item, assignment, state); })) {
      const std::string remark = workload_.finish(assignment, result);
      const bool watched = state.watch && result.entry.has_times();
      if (watched) {
        state.measured.push_back({&item, result.entry});
        state.measured.back().entry.variants = {};
      }
      locked([&] {
        item.watchers += watched ? 1 : 0;
        if (options_.announce) observer_.finished(result);
        if (!remark.empty()) observer_.note(remark);
      });
    }
    std::optional<Assignment> next = workload_.follow_up(assignment);
    permit.lock.close();
    locked([&] {
      if (next) enqueue(std::move(*next));
      item.fraction = 1;
      item.state = State::done;
      forget_finished();
    });
  }

  JudgeResult measure(QueueItem& item, Assignment& assignment, DeviceState& state) {
    const Submission& submission = assignment.submission;
    JudgeOptions& options = assignment.rules.options;
    const bool watching = options_.recheck_interval.has_value();
    if (watching) {
      if (!state.noise) state.noise = noise_on(state.device);
      options.noise = *state.noise;
    }
    if (watching && !state.watch && options.reference && submission.program->can_run())
      begin_watch(state, assignment.rules, *options.reference);

    ProgressObserver progress([&](double fraction, const std::string& doing) { show(item, fraction, doing); });
    if (!submission.is_reference) options.doubts = state.doubts;
    const auto call = [&] {
      JudgeResult judged = judge(submission, assignment.rules, state.device, progress);
      workload_.review(assignment, judged, state.device, progress);
      return judged;
    };
    JudgeResult result = backend_.is_host || submission.is_reference ? without_compilers(call) : call();
    if (watching && !state.watch && submission.is_reference && estimate_ >= *options_.recheck_interval / 30)
      begin_watch(state, assignment.rules, result.entry);
    if (options_.recent_reference && result.entry.has_times()) {
      const auto add_times = [&] {
        add_recent_reference_times(result.entry, assignment.rules, state.device, progress);
      };
      // A batch meets hundreds of problems, and to wait out a long compile for each would leave a GPU idle.
      const bool is_spared = assignment.rules.op().is_problem() && !backend_.is_host;
      is_spared || has_recent_reference_times(assignment.rules, state.device) ? add_times()
                                                                              : without_compilers(add_times);
    }
    return result;
  }

  static std::string noise_on(Device& device) {
    Strings findings;
    for (const Diagnostic& source : device.sources_of_noise())
      findings.push_back(source.subject + ": " + source.finding);
    return printable(join(findings, "; "));
  }

  void begin_watch(DeviceState& state, const Rules& rules, const Entry& reference) {
    const double change = without_compilers(
        [&] { return state.watch.emplace(state.device, rules, reference).change_since_reference(); });
    if (change == 0 || reference.provenance.judged_at >= began_) return;
    state.doubts = {fmt::format("the device had drifted by {:+.0f}%", 100 * change)};
    locked([&] {
      observer_.warn(
          fmt::format("the default {}'s time has changed by {:+.0f}% on {} since {}; --force measures every "
                      "entry as the machine is now",
                      rules.op().name, 100 * change, state.device.model(), reference.provenance.judged_at));
    });
  }

  // Returns whether there is more to do.
  bool recheck(DeviceState& state) {
    const bool more = repeat_after_drift(state);
    if (!is_stream_) return more;
    locked([&] {
      for (const DeviceState::Measured& one : std::exchange(state.measured, {})) --one.item->watchers;
      forget_finished();
    });
    state.vouched_for = 0;
    return more;
  }

  // The workload hears first, so that a kill cannot spare an entry.
  bool repeat_after_drift(DeviceState& state) {
    const DriftWatch::Drift drift = without_compilers([&] { return state.watch.value().check(); });
    state.noise.reset();
    const std::size_t first = drift.lasting ? 0 : state.vouched_for;
    state.vouched_for = state.measured.size();
    if (drift.change == 0) return false;
    std::vector<const DeviceState::Measured*> affected;
    for (const DeviceState::Measured& one : std::span(state.measured).subspan(first)) {
      const bool again = !(Lock(mutex_), std::exchange(one.item->repeated, true));
      workload_.note_drift(one.item->assignment, one.entry, again);
      if (again) affected.push_back(&one);
    }
    locked([&] {
      observer_.warn(fmt::format("{} has drifted by {:+.0f}%{}; {}", state.device.model(), 100 * drift.change,
                                 drift.lasting ? "" : " and come back",
                                 affected.empty() ? "its entries have been measured twice, and are marked"
                                                  : fmt::format("measuring {} entries again", affected.size())));
      for (const DeviceState::Measured* one : affected) one->item->state = State::ready, one->item->fraction = 0;
    });
    return !affected.empty();
  }

  void show(QueueItem& item, double fraction, const std::string& doing) {
    workload_.note_progress(item.assignment, fraction);
    const Lock lock(mutex_);
    item.fraction = fraction;
    Seconds done{0};
    Seconds all{0};
    for (const QueueItem& each : queue_)
      done += each.fraction * each.assignment.estimate, all += each.assignment.estimate;
    const SubmissionRecord& record = item.assignment.submission.record;
    observer_.progress(done / all,
                       fmt::format("{} {} {} {}", backend_.name, record.team, record.operator_name, doing));
  }

  const bool is_stream_;
  const std::vector<Device*>& devices_;
  const Backend& backend_;
  const TimeSource& time_;
  Workload& workload_;
  Observer& observer_;
  const ScheduleOptions options_;
  const Seconds estimate_;
  const bool direct_;
  const bool build_first_ = !is_stream_ && (options_.build_first || backend_.is_host);
  const std::string began_ = time_.timestamp();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<QueueItem> queue_;                 // a list, since items are pointed to while it changes
  std::map<std::string, int> usable_devices_;  // by model
  std::size_t devices_left_ = devices_.size();
  bool open_ = is_stream_;  // to more assignments
  bool dropping_ = false;
  int building_ = 0;
  int pauses_ = 0;  // while there are any, no compiler starts
  std::exception_ptr failure_;
};

void schedule(std::vector<Assignment> assignments, const std::vector<Device*>& devices, Workload& workload,
              Observer& observer, const ScheduleOptions& options) {
  if (!options.in_order)
    std::ranges::stable_partition(assignments, [](const Assignment& one) { return one.submission.is_reference; });
  if (!assignments.empty()) Scheduler(std::move(assignments), devices, workload, observer, options).run();
}

AssignmentStream::AssignmentStream(std::vector<Device*> devices, Workload& workload, Observer& observer,
                                   const ScheduleOptions& options)
    : devices_(std::move(devices)),
      scheduler_(new Scheduler({}, devices_, workload, observer, options)),
      thread_([this] { scheduler_->run(); }) {}

AssignmentStream::~AssignmentStream() { scheduler_->close(true); }

void AssignmentStream::add(Assignment assignment) { scheduler_->add(std::move(assignment)); }

void AssignmentStream::finish() {
  scheduler_->close(false);
  if (thread_.joinable()) thread_.join();
}

}  // namespace opjudge
