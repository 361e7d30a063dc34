// The runner of a compiled submission.
// Usage: runner DEVICE OBJECT VARIANT POLICY..., with the referee's socket as descriptor 3.
#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdio>

#include "harness/backends/kernel_launches.hpp"
#include "harness/runner/loaded_object.hpp"
#include "harness/runner/serve.hpp"
#include "harness/runner/stack.hpp"
#include "harness/sandbox/process/child.hpp"

namespace opjudge {
namespace {

void report_stack_overflow() {
  static_assert(stack_bytes == std::size_t{64} << 20U, "a signal handler cannot format the number");
  send_report(Report::of(Report::Kind::failed, "it was killed by SIGSEGV (a stack overflow; the limit is 64 MiB)"));
}

class CompiledCallee final : public Callee {
 public:
  CompiledCallee(std::string object, std::string variant)
      : object_(std::move(object)), variant_(std::move(variant)) {}

  void before_filter() override {
    require_executable(object_);
    if (std::getenv(will_trace_variable) == nullptr) return;
    try {
      device::trace([] {});
      can_trace_ = true;
    } catch (const Unavailable& cause) {
      std::puts(cause.what());
    }
  }
  void tell_steps_to(device::ContextFence& fence) override try {
    device::listen_to_launches({.after_step = [&fence](device::HostStep step) { fence.note_step(step); }});
    fence.pause_steps_with(device::pause_listening);
  } catch (const Unavailable&) {
    return;  // calls then end when they return
  }
  bool starts_processes() const override { return false; }
  Report load() override { return submission_.load(object_, variant_); }
  Report call(const Call& arguments, const Order& order, device::ContextFence& fence) override {
    Report report;
    const auto work = [&] { report = submission_.call(arguments, order.cue(), 1, fence); };
    if (order.observation != Observation::trace || !can_trace_) {
      work();
      return report;
    }
    std::vector<Activity> activities = device::trace(work);
    std::erase_if(activities,
                  [](const Activity& activity) { return activity.name.starts_with("_ZN7opjudge4cuda"); });
    for (Activity& activity : activities) activity.own = true;
    write_timeline(scratch_, activities);
    return report;
  }

 private:
  std::string object_, variant_;
  LoadedObject submission_;
  fs::path scratch_ = fs::current_path();
  bool can_trace_ = false;
};

}  // namespace
}  // namespace opjudge

// Takes the place of the C library's function behind assert(), so that the reason can say which assertion failed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] void __assert_fail(const char* condition, const char* file, unsigned line,
                                                             const char* function) noexcept {
  using opjudge::Report;
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  opjudge::send_report(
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
  CompiledCallee callee(argv[2], argv[3]);
  const auto body = [&] { serve(argv[1], Policy::from_arguments({argv + 4, argv + argc}), callee); };
  // AddressSanitizer must know the stack, and reports a fault itself.
  if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) reporting_failure(body);
  // An exception cannot pass from one stack to the other.
  reporting_failure([&] { run_on_own_stack([&] { reporting_failure(body); }, report_stack_overflow); });
}
