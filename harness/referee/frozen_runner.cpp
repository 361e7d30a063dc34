// Calls a submission in a process of its own, which is stopped at all times but during a call, and reads the second
// clock around each call.
#include <dlfcn.h>
#include <sys/random.h>

#include "base/serialize.hpp"
#include "harness/backends/activity_fields.hpp"
#include "harness/backends/instruments.hpp"
#include "harness/referee/bare_calls.hpp"
#include "harness/referee/caller.hpp"
#include "harness/referee/clock_costs.hpp"

namespace opjudge {
namespace {

using device::BareFit;
using device::Clocking;
using Kind = Report::Kind;

Order new_order(bool ranked_size) {
  Order order{.ranked_size = ranked_size ? 1U : 0U};
  if (getrandom(&order.ticket, sizeof order.ticket, 0) < 0) throw std::runtime_error("the system has no entropy");
  return order;
}

// That of the back end's library, which this process has loaded whether it is the referee or an interpreter.
fs::path backend_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&device::synchronize), &library);
  return fs::absolute(library.dli_fname).parent_path();
}

class FrozenRunner final : public Caller {
 public:
  FrozenRunner(const Job& job, DeviceContext& context, const LoadedTask& task, const Workspace& workspace,
               std::size_t spare_bytes, std::unique_ptr<RunnerProcess> runner)
      : job_(job),
        context_(context),
        task_(task),
        workspace_(workspace),
        clock_(page_),
        device_memory_{device::has_own_memory() ? device::free_memory : nullptr, spare_bytes},
        runner_(std::move(runner)) {
    for (std::size_t i = 0; i < workspace.mappings().size(); ++i) {
      const device::Mapping& mapping = workspace.mappings()[i];
      runner_->grant({mapping.size, workspace.is_writable(i) ? 1U : 0U, workspace.is_pool(i) ? 1U : 0U},
                     mapping.descriptor);
    }
    runner_->grant({}, page_.descriptor());
  }

  bool is_starting() const override { return runner_->is_starting(); }

  // The cost is taken from the low side: a calibration that noise has raised would be a forger's to spend.
  Answer load() override {
    runner_->await_start(device_memory_);
    if (job_.timed) {
      context_.measured_floor();  // in this turn alone, before the submission can disturb it
      const std::vector<Control> costs = rehearse(device::timing_settings().calibration_call, false);
      costs_.fenced = costs[costs.size() / 4].delay;
      if (device::timing_settings().longest_bare_call > Microseconds{0}) costs_.bare = calibrate_bare_calls();
    }
    runner_->post({}, job_.launch.traits.needs_types ? task_.describe_sample_call() : "");
    if (job_.launch.traits.compiles) context_.turns.share();
    runner_->wake();
    return runner_->freeze(runner_->await(Kind::loaded, 0, load_time_limit(job_.limits)));
  }

  void expect_call() override { clock_.watch(); }
  void clock_next_call(Clocking clocking) override { next_clocking_ = clocking; }
  void excuse_compiling(Seconds time) override { runner_->excuse_compiling(time); }

  Answer call(const Call& call, bool ranked_size, Seconds limit) override {
    Order order = new_order(ranked_size);
    for (std::size_t i = 0; i < workspace_.mappings().size(); ++i) {
      order.offsets[i] = static_cast<std::uint64_t>(static_cast<std::byte*>(call.buffers[i]) -
                                                    workspace_.mappings()[i].memory.get());
    }
    std::ranges::copy(call.parameters, order.parameters.begin());
    std::ranges::copy(call.scalars, order.scalars.begin());
    order.observation =
        job_.sanitized ? Observation::sanitizer : std::exchange(next_observation_, Observation::none);
    std::ranges::transform(workspace_.buffers(), order.sizes.begin(), &Buffer::bytes);
    const std::string description = job_.launch.traits.needs_types ? task_.describe_call(workspace_) : "";
    // A clock that is left waiting on the GPU while the runner compiles could disturb another's measurement.
    const bool is_shared_warm_up = job_.timed && context_.turns.lock().use() != DeviceLock::Use::exclusive;
    const Clocking clocking = std::exchange(next_clocking_, Clocking::fenced);
    if (ranked_size && !is_shared_warm_up && job_.launch.tool.empty()) {
      order.clocking = clocking;
      return clocked(order, description, workspace_.samples(), limit);
    }
    device::synchronize();
    post(order, description);
    runner_->wake();
    return freeze_after(runner_->await(Kind::done, order.ticket, limit));
  }

  void observe_next_call(Observation observation) override { next_observation_ = observation; }

  // The file is the submission's to spoil, or to leave out.
  std::vector<Activity> timeline() const override {
    try {
      const fs::path file = runner_->scratch_folder() / timeline_file;
      if (fs::is_symlink(file)) return {};
      return nlohmann::json::parse(read_file(file, count_of(mebibytes(16)))).get<std::vector<Activity>>();
    } catch (const std::exception&) {
      return {};
    }
  }

  void copy_built_files(const fs::path& folder) const override {
    constexpr std::size_t most_files = 256;
    std::size_t copied = 0;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(
             runner_->scratch_folder(), fs::directory_options::skip_permission_denied)) {
      const fs::path extension = file.path().extension();
      if (!fs::is_regular_file(file.symlink_status()) || (extension != ".cubin" && extension != ".so")) continue;
      std::error_code unreadable;
      fs::copy_file(file, folder / (std::to_string(copied) + extension.string()), unreadable);
      if (++copied == most_files) return;
    }
  }

  Control control(Microseconds length) override {
    FrozenRunner trusted(job_, context_, task_, workspace_, 0, start_runner_for(job_, context_));
    trusted.runner_->await_start();
    trusted.costs_ = costs_;
    const std::vector<Control> calls = trusted.rehearse(std::min(length, Microseconds{20'000}), true);
    return {calls[calls.size() * 3 / 4].delay,
            2 * std::ranges::count_if(calls, &Control::disturbed) > std::ssize(calls)};
  }

  Microseconds cost_of_fence() const override { return costs_.fenced - costs_.bare.value_or(costs_.fenced); }
  std::string finish() override { return runner_->finish(); }
  Usage usage() const override { return runner_->usage(); }
  std::int64_t threads() const override { return runner_->threads(); }
  pid_t process() const override { return runner_->id(); }

 private:
  void post(const Order& order, const std::string& description) {
    device::write_output_places(page_, {});
    runner_->post(order, description);
  }

  // The places are read once, so that what is checked is what the clock's sample is compared with.
  Answer freeze_after(Answer answer) {
    answer = runner_->freeze(answer);
    if (!answer.returned.account.empty()) answer.returned.places = device::read_output_places(page_);
    return answer;
  }

  Answer clocked(const Order& order, const std::string& description, const device::SecondClock::Samples& samples,
                 Seconds limit) {
    post(order, description);
    clock_.start(samples, order.cue().ticket, [&] { runner_->wake(); });
    Answer answer = runner_->await(Kind::done, order.ticket, limit);
    clock_.stop();
    answer = freeze_after(answer);
    if (!answer.status.accepted()) return answer;
    const device::SecondClock::Reading reading = clock_.read();
    const bool is_bare = order.clocking == Clocking::bare;
    const auto [lost, refereed, proven] = costs_.times_of(reading, is_bare);
    answer.refereed = refereed;
    answer.proven = proven;
    answer.disturbed = lost > Microseconds{0};
    if (is_bare) answer.time = reading.elapsed - costs_.bare.value_or(Microseconds{0});
    answer.outlasted_head_start = !reading.was_queued;
    answer.bare_leeway = bare_leeway(reading, cost_of_fence());
    answer.bare_fit = bare_fit_of(reading, order.clocking, answer.returned);
    const bool has_time = is_bare ? answer.bare_fit == BareFit::fit : answer.bare_fit != BareFit::stopped_early;
    if (has_time) answer.digest = reading.digest;
    return answer;
  }

  BareFit bare_fit_of(const device::SecondClock::Reading& reading, Clocking clocking,
                      const Returned& returned) const {
    if (!costs_.bare) return BareFit::unfit;
    const Microseconds time = reading.elapsed - *costs_.bare;
    const bool is_short = time < device::timing_settings().longest_bare_call;
    if (clocking == Clocking::bare && !is_short) return BareFit::unfit;
    // A time below zero means that the runner never had the device, and has worked by copies alone.
    if (may_end_early(clocking) &&
        (time < Microseconds{0} || reading.digest != workspace_.sample_digest(returned.places)))
      return BareFit::stopped_early;
    return is_short ? BareFit::fit : BareFit::unfit;
  }

  Answer trusted_call(Clocking clocking, Microseconds length, bool watched) {
    Order order = new_order(true);
    order.clocking = clocking;
    order.rehearsal_us = length.count();
    if (watched) clock_.watch();
    context_.evictor.evict();  // a switch of context takes longer with a cold cache
    Answer answer = clocked(order, "", {}, Seconds{60});
    if (!answer.status.accepted())
      throw std::runtime_error("the runner failed in a trusted call: " + answer.status.reason);
    return answer;
  }

  // By how much the second clock reads more than the runner's on trusted calls, in ascending order.
  std::vector<Control> rehearse(Microseconds length, bool watched) {
    std::vector<Control> delays;
    for (int call = 0; call < 9; ++call) {
      const Answer answer = trusted_call(Clocking::fenced, length, watched);
      delays.push_back({answer.refereed - answer.time, answer.disturbed});
    }
    std::ranges::sort(delays, {}, &Control::delay);
    return delays;
  }

  // The cost with which a kernel reads as its own length and an empty launch, as it does between two events.
  Microseconds calibrate_bare_calls() {
    constexpr Microseconds length{4};
    const std::optional<Microseconds> reading = context_.bare_calibration.measure(
        [&] {
          const Answer answer = trusted_call(Clocking::bare, length, true);
          return BareCalibration::Reading{answer.time, answer.disturbed};
        },
        system_time());
    if (!reading) throw std::runtime_error(device_is_shared);
    return *reading - length - device::timing_settings().launch_in_bare_call;
  }

  const Job& job_;
  DeviceContext& context_;
  const LoadedTask& task_;
  const Workspace& workspace_;
  SharedPage page_;
  device::SecondClock clock_;
  DeviceMemory device_memory_;
  std::unique_ptr<RunnerProcess> runner_;  // ends first, since the clock waits for the device
  ClockCosts costs_;
  Clocking next_clocking_ = Clocking::fenced;
  Observation next_observation_ = Observation::none;
};

}  // namespace

std::unique_ptr<RunnerProcess> start_runner_for(const Job& job, const DeviceContext& context) {
  return std::make_unique<RunnerProcess>(
      job.launch, job.limits,
      RunnerDevice{backend_folder(), context.facts.identity, context.turns.lock(), context.turns.is_shared()},
      job.variant);
}

std::unique_ptr<Caller> make_frozen_runner(const Job& job, DeviceContext& context, const LoadedTask& task,
                                           const Workspace& workspace, std::size_t spare_bytes,
                                           std::unique_ptr<RunnerProcess> runner) {
  return std::make_unique<FrozenRunner>(job, context, task, workspace, spare_bytes, std::move(runner));
}

}  // namespace opjudge
