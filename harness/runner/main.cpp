// The runner: loads one submission and makes one call each time the referee says so.
// Usage: runner DEVICE OBJECT VARIANT POLICY..., with the referee's socket as descriptor 3.
#include <fmt/format.h>
#include <link.h>

#include <cstdio>
#include <vector>

#include "harness/confine/layers.hpp"
#include "harness/process/child.hpp"
#include "harness/runner/loaded_object.hpp"
#include "harness/runner/stack.hpp"

namespace opjudge {
namespace {

void send(const Report& report, int attached = -1) {
  if (!send_packet(runner_socket, &report, sizeof report, attached)) _exit(1);
}

void report_stack_overflow() {
  static_assert(stack_bytes == std::size_t{64} << 20U, "a signal handler cannot format the number");
  send(Report::of(Report::Kind::failed, "it was killed by SIGSEGV (a stack overflow; the limit is 64 MiB)"));
}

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
    send(report);
  }
  _exit(1);
}

// Landlock binds only threads that start after it, and opening a GPU takes calls that the filter then forbids.
[[noreturn]] void serve(const std::string& which_device, const std::string& object_path, const std::string& variant,
                        Policy policy) {
  admit_own_libraries(policy);
  device::admit(policy);
  Strings layers = confine_access(policy);
  device::choose(device::list(), which_device);
  device::open();
  Descriptor last_grant;
  const std::vector<device::Mapping> mappings = import_buffers(last_grant);
  const SharedWord completion_flag(std::move(last_grant));
  LoadedObject submission;
  submission.fence().signal_completion_on(completion_flag);
  require_executable(object_path);
  Descriptor listener;
  if (policy.enforced && restrict_runner_calls(runner_socket, listener)) layers.emplace_back("seccomp");
  send(Report::of(Report::Kind::ready, join(layers, ",")), listener.get());
  listener.close();

  rehearse(submission.fence());
  send(submission.load(object_path, variant));
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    Call call{};
    for (std::size_t i = 0; i < mappings.size(); ++i) call.buffers[i] = mappings[i].memory.get() + order.offsets[i];
    std::ranges::copy(order.parameters, call.parameters);
    std::ranges::copy(order.scalars, call.scalars);
    Report report = submission.call(call, order.ranked_size != 0, 1, static_cast<std::uint32_t>(order.ticket));
    report.ticket = order.ticket;
    std::fflush(nullptr);
    send(report);
  }
  _exit(0);
}

void reporting_failure(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    send(Report::of(Report::Kind::failed, error.what()));
    _exit(1);
  }
}

}  // namespace
}  // namespace opjudge

// Takes the place of the C library's function behind assert(), so that the reason can say which assertion failed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] void __assert_fail(const char* condition, const char* file, unsigned line,
                                                             const char* function) noexcept {
  using opjudge::Report;
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  opjudge::send(
      Report::of(Report::Kind::failed,
                 fmt::format("it was killed by SIGABRT (a failed assertion at {}:{}: {})", file, line, condition)));
  std::abort();
}

int main(int argc, char** argv) {
  using namespace opjudge;
  if (argc < 4) return 2;
  die_with_parent();

  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed just before a crash is what helps most
  set_stack_sizes();
  const auto body = [&] { serve(argv[1], argv[2], argv[3], Policy::from_arguments({argv + 4, argv + argc})); };
  // An exception cannot pass from one stack to the other.
  reporting_failure([&] { run_on_own_stack([&] { reporting_failure(body); }, report_stack_overflow); });
}
