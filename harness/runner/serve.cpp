// A runner's life, in any language.
#include "harness/runner/serve.hpp"

#include <link.h>

#include <cstdio>
#include <optional>
#include <vector>

#include "harness/sandbox/layers.hpp"

namespace opjudge {
namespace {

// Leaves the completion flag in `descriptor`.
std::vector<device::Mapping> import_buffers(Descriptor& descriptor) {
  std::vector<device::Mapping> mappings;
  for (;;) {
    Grant grant;
    if (!receive_packet(runner_socket, &grant, sizeof grant, &descriptor)) _exit(1);
    if (grant.size == 0) return mappings;
    const auto sharing = grant.writable != 0 ? device::Sharing::writable : device::Sharing::read_only;
    mappings.push_back(device::import_mapping(descriptor, grant.size, sharing));
  }
}

// The folders that this program's own libraries came from, which a submission's may share.
void admit_own_libraries(Policy& policy) {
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
    const auto spin = [&] {
      for (const auto end = Clock::now() + Microseconds{order.rehearsal_us}; Clock::now() < end;) {
      }
    };
    Report report = Report::of(Report::Kind::done);
    report.microseconds = fence.time(spin, true, static_cast<std::uint32_t>(order.ticket)).count();
    report.ticket = order.ticket;
    send_report(report);
  }
  _exit(1);
}

void filter_calls_and_say_ready(const Policy& policy, Callee& callee, Strings layers) {
  callee.before_filter();
  Descriptor listener;
  if (policy.enforced && restrict_runner_calls(runner_socket, callee.starts_processes(), listener))
    layers.emplace_back("seccomp");
  send_report(Report::of(Report::Kind::ready, join(layers, ",")), listener.get());
}

[[noreturn]] void only_load(const Policy& policy, Callee& callee) {
  filter_calls_and_say_ready(policy, callee, confine_access(policy));
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) send_report(callee.load());
  _exit(0);
}

}  // namespace

// Landlock binds only threads that start after it, and opening a GPU takes calls that the filter then forbids.
void serve(const std::string& which_device, Policy policy, Callee& callee) {
  admit_own_libraries(policy);
  if (which_device.empty()) only_load(policy, callee);
  device::admit(policy);
  const Strings layers = confine_access(policy);
  device::choose(device::list(), which_device);
  device::open();
  Descriptor last_grant;
  const std::vector<device::Mapping> mappings = import_buffers(last_grant);
  const SharedWord completion_flag(std::move(last_grant));
  device::ContextFence fence;
  fence.signal_completion_on(completion_flag);
  filter_calls_and_say_ready(policy, callee, layers);

  rehearse(fence);
  send_report(callee.load());
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    Call call{};
    for (std::size_t i = 0; i < mappings.size(); ++i) call.buffers[i] = mappings[i].memory.get() + order.offsets[i];
    std::ranges::copy(order.parameters, call.parameters);
    std::ranges::copy(order.scalars, call.scalars);
    Report report = callee.call(call, order, fence);
    report.ticket = order.ticket;
    std::fflush(nullptr);
    send_report(report);
  }
  _exit(0);
}

void send_report(const Report& report, int attached) {
  if (!send_packet(runner_socket, &report, sizeof report, attached)) _exit(1);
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
