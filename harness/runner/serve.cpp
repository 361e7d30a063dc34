// A runner's life, in any language.
#include "harness/runner/serve.hpp"

#include <link.h>

#include <cstdio>
#include <fstream>
#include <optional>
#include <vector>

#include "base/serialize.hpp"
#include "harness/backends/activity_fields.hpp"
#include "harness/backends/kernel_launches.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge {
namespace {

// Leaves the shared page in `descriptor`.
std::vector<device::Mapping> import_buffers(std::vector<Grant>& grants, Descriptor& descriptor) {
  std::vector<device::Mapping> mappings;
  for (;;) {
    Grant grant;
    if (!receive_packet(runner_socket, &grant, sizeof grant, &descriptor)) _exit(1);
    if (grant.size == 0) return mappings;
    const auto sharing = grant.writable != 0 ? device::Sharing::writable : device::Sharing::read_only;
    grants.push_back(grant);
    mappings.push_back(device::import_mapping(descriptor, grant.size, sharing));
  }
}

// The folders that this program's own libraries came from, which a submission's may share.
void allow_own_libraries(Policy& policy) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* paths) {
        const fs::path path = library->dlpi_name;
        if (path.is_absolute()) static_cast<std::vector<fs::path>*>(paths)->push_back(path.parent_path());
        return 0;
      },
      &policy.readable);
}

// Trusted calls that calibrate the referee's clock, until it gives the word to load.
void rehearse(device::ContextFence& fence) {
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    if (order.rehearsal_us < 0) return;
    const auto length = std::chrono::round<std::chrono::nanoseconds>(Microseconds{order.rehearsal_us});
    const auto spin = [&] {
      if (order.clocking == device::Clocking::bare) return device::ContextFence::queue_idle_kernel(length);
      for (const auto end = Clock::now() + length; Clock::now() < end;) {
      }
    };
    Report report = Report::of(Report::Kind::done);
    report.microseconds = fence.time(spin, order.cue()).count();
    report.ticket = order.ticket;
    send_report(report);
  }
  _exit(1);
}

void filter_calls_and_say_ready(const Policy& policy, Callee& callee, Strings layers) {
  callee.before_filter();
  const std::optional<RunnerFilter> filter =
      policy.enforced ? restrict_runner_calls(runner_socket, callee.starts_processes()) : std::nullopt;
  if (filter) layers.emplace_back("seccomp");
  const Report ready = Report::of(Report::Kind::ready, join(layers, ","));
  if (!filter || !filter->listener) return send_report(ready);
  if (!send_packet(filter->handover.get(), &ready, sizeof ready, filter->listener.get())) _exit(1);
}

// A sanitizer knows where a buffer ends only if that is an allocation of its own.
Report call_on_exact_copies(const Call& shared, const Order& order, const std::vector<Grant>& grants,
                            Callee& callee, device::ContextFence& fence) {
  Call call = shared;
  std::vector<device::Mapping> copies;
  for (std::size_t i = 0; i < grants.size(); ++i) {
    const std::size_t whole_words = (order.sizes[i] + 3) / 4 * 4;
    call.buffers[i] = copies.emplace_back(device::create_mapping(whole_words, device::Sharing::exact)).memory.get();
    device::copy(call.buffers[i], shared.buffers[i], order.sizes[i]);
  }
  const Report report = callee.call(call, order, fence);
  for (std::size_t i = 0; report.kind == Report::Kind::done && i < grants.size(); ++i) {
    if (grants[i].writable != 0) device::copy(shared.buffers[i], call.buffers[i], order.sizes[i]);
  }
  return report;
}

[[noreturn]] void only_load(const Policy& policy, Callee& callee) {
  filter_calls_and_say_ready(policy, callee, confine_access(policy));
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) send_report(callee.load());
  _exit(0);
}

}  // namespace

// Landlock binds only threads that start after it, and opening a GPU takes calls that the filter then forbids.
void serve(const std::string& which_device, Policy policy, Callee& callee) {
  allow_own_libraries(policy);
  if (which_device.empty()) only_load(policy, callee);
  device::allow_device_files(policy);
  const Strings layers = confine_access(policy);
  device::choose(device::list(), which_device);
  device::open();
  Descriptor last_grant;
  std::vector<Grant> grants;
  const std::vector<device::Mapping> mappings = import_buffers(grants, last_grant);
  if (!grants.empty() && grants.back().is_pool != 0)
    callee.take_pool({mappings.back().memory.get(), mappings.back().size});
  const SharedPage page(std::move(last_grant));
  callee.take_page(page);
  device::ContextFence fence;
  if (std::getenv(under_tool_variable) == nullptr) {
    fence.signal_completion_on(page);
    callee.tell_steps_to(fence);
  }
  filter_calls_and_say_ready(policy, callee, layers);

  rehearse(fence);
  send_report(callee.load());
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    Call call{};
    for (std::size_t i = 0; i < mappings.size(); ++i) call.buffers[i] = mappings[i].memory.get() + order.offsets[i];
    std::ranges::copy(order.parameters, call.parameters);
    std::ranges::copy(order.scalars, call.scalars);
    Report report;
    if (order.observation == Observation::sanitizer) {
      report = call_on_exact_copies(call, order, grants, callee, fence);
    } else if (order.observation == Observation::profiler) {
      device::show_to_profiler([&] { report = callee.call(call, order, fence); });
    } else {
      report = callee.call(call, order, fence);
    }
    report.ticket = order.ticket;
    std::fflush(nullptr);
    send_report(report);
  }
  _exit(0);
}

void send_report(const Report& report) {
  if (!send_packet(runner_socket, &report, sizeof report)) _exit(1);
}

void write_timeline(const fs::path& scratch, const std::vector<Activity>& activities) {
  std::ofstream(scratch / timeline_file) << nlohmann::json(activities);
}

void reporting_failure(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    send_report(Report::of(Report::Kind::failed, error.what()));
    _exit(1);
  }
}

}  // namespace opjudge
