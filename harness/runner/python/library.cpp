// The C++ half of a Python runner, which the user's interpreter loads. opjudge_runner/library.py is the other side.
#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "harness/backends/kernel_launches.hpp"
#include "harness/backends/output_places.hpp"
#include "harness/runner/loaded_object.hpp"
#include "harness/runner/python/kernel_origins.hpp"
#include "harness/runner/python/output_pool.hpp"
#include "harness/runner/serve.hpp"
#include "harness/runner/stack.hpp"

namespace opjudge {
namespace {

using Kind = Report::Kind;

struct Callbacks {
  void (*load)(const char* sample_call);
  void (*prepare)(const char* description, const Call* call, bool ranked_size);
  void (*invoke)(bool may_end_early);
  void (*finish_call)();  // only after a call that may have ended early
};

// The exported functions have no other way to them.
Report outcome;
Descriptor long_call_timer;
const SharedPage* shared_page = nullptr;

// A timer that is set for each call, since a thread that slept would wake as each call begins.
void set_long_call_timer(long nanoseconds) {
  const itimerspec period{{0, nanoseconds}, {0, nanoseconds}};
  timerfd_settime(long_call_timer.get(), 0, &period, nullptr);
}

class PythonCallee final : public Callee {
 public:
  PythonCallee(Callbacks callbacks, const Strings& forbidden, bool has_device)
      : callbacks_(callbacks),
        forbids_(!forbidden.empty()),
        has_device_(has_device),
        origins_(folder_ / "", forbidden) {}

  void before_filter() override { long_call_timer = Descriptor(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)); }

  void tell_steps_to(device::ContextFence& fence) override {
    if (!device::has_own_memory()) return;
    try {
      device::listen_to_launches({[this](const char* kernel, const auto& launcher) {
                                    if (notes_origins_) origins_.launched(kernel, launcher);
                                  },
                                  [&fence](device::HostStep step) { fence.note_step(step); }});
      if (!forbids_) fence.pause_steps_with(device::pause_listening);
      can_trace_ = true;
    } catch (const Unavailable& cause) {
      if (forbids_)
        throw Unavailable(std::string("`forbid` cannot be enforced on Python submissions: ") + cause.what());
    }
  }

  void take_pool(std::span<std::byte> pool) override { make_pytorch_allocate_from(pool); }
  void take_page(const SharedPage& page) override { shared_page = &page; }
  bool starts_processes() const override { return true; }

  Report load() override {
    outcome = Report::of(Kind::loaded);
    callbacks_.load(receive_description());
    origins_.take_library_kernel();  // what runs on import is in no call
    return reporting_exceptions([&] {
      if (has_device_ && outcome.kind == Kind::loaded) device::synchronize();
      return outcome;
    });
  }

  Report call(const Call& arguments, const Order& order, device::ContextFence& fence) override {
    outcome = Report::of(Kind::done);
    set_long_call_timer(100'000'000);
    prepare(arguments, order.ranked_size != 0);
    Microseconds time{};
    const bool may_end_early = device::may_end_early(order.clocking);
    notes_origins_ = forbids_ || !may_end_early;  // for own_share, the other calls are enough
    const auto work = [&] {
      time = fence.time([&] { callbacks_.invoke(may_end_early); }, order.cue());
      if (!may_end_early || outcome.kind != Kind::done) return;
      callbacks_.finish_call();
      device::synchronize();  // it may have copied an output
    };
    Report report = outcome.kind != Kind::done ? outcome : reporting_exceptions([&] {
      order.observation == Observation::trace&& can_trace_ ? trace(work) : work();
      return outcome;
    });
    set_long_call_timer(0);
    if (outcome.kind == Kind::failed) report = outcome;  // it names the line, which the device's own error does not
    if (const std::string kernel = origins_.take_library_kernel(); forbids_ && !kernel.empty())
      report = Report::of(Kind::library_kernel, kernel);
    report.microseconds = time.count();
    return report;
  }

 private:
  // Outside the runner's clock but inside the referee's, so the repeated calls of a case do without.
  void prepare(const Call& arguments, bool ranked_size) {
    const std::string_view description = receive_description();
    const bool same = description == last_description_ && ranked_size == last_was_ranked_size_ &&
                      std::ranges::equal(arguments.buffers, call_.buffers);
    call_ = arguments;
    if (same) return;
    last_description_ = description;
    last_was_ranked_size_ = ranked_size;
    callbacks_.prepare(last_description_.c_str(), &call_, ranked_size);
  }

  // A runner under a tool is not stopped between calls, so it can have the order before this has been sent.
  const char* receive_description() {
    pollfd line{runner_socket, POLLIN, 0};
    TEMP_FAILURE_RETRY(poll(&line, 1, -1));
    const ssize_t size = receive_waiting(runner_socket, std::as_writable_bytes(std::span(description_)));
    if (size <= 0 || size == std::ssize(description_)) _exit(1);
    description_.at(static_cast<std::size_t>(size)) = '\0';
    return description_.data();
  }

  void trace(const std::function<void()>& work) {
    std::vector<Activity> activities = device::trace(work);
    origins_.traced(activities);
    write_timeline(folder_, activities);
  }

  Callbacks callbacks_;
  bool forbids_;
  bool has_device_;
  bool can_trace_ = false;
  std::atomic<bool> notes_origins_ = true;
  fs::path folder_ = fs::current_path();
  KernelOrigins origins_;
  std::vector<char> description_ = std::vector<char>(std::size_t{1} << 16U);
  std::string last_description_;
  bool last_was_ranked_size_ = false;
  Call call_{};  // Python keeps its address
};

}  // namespace
}  // namespace opjudge

#pragma GCC visibility push(default)

// The arguments are DEVICE SETTINGS VARIANT POLICY..., as a C++ runner's are.
extern "C" void opjudge_serve(int count, char** arguments, void (*load)(const char*),
                              void (*prepare)(const char*, const opjudge::Call*, bool), void (*invoke)(bool),
                              void (*finish_call)()) {
  using namespace opjudge;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  set_stack_sizes();
  reporting_failure([&] {
    const std::string device = arguments[0];
    PythonCallee callee({load, prepare, invoke, finish_call},
                        nlohmann::json::parse(arguments[1]).value("forbidden", Strings{}), !device.empty());
    serve(device, Policy::from_arguments({arguments + 3, arguments + count}), callee);
  });
}

// The first failure stays.
extern "C" void opjudge_set_outcome(int kind, const char* text) {
  using namespace opjudge;
  if (outcome.kind == Kind::done || outcome.kind == Kind::loaded)
    outcome = Report::of(static_cast<Kind>(kind), text);
}

extern "C" void opjudge_announce_returned() {
  using namespace opjudge;
  device::output_places_in(shared_page->start())->count = device::OutputPlaces::pending;
}

// What does not fit is cut, and the referee then refuses it.
extern "C" void opjudge_set_returned(const char* account, const opjudge::device::OutputPlace* places, int count) {
  opjudge::device::write_output_places(*opjudge::shared_page, {places, static_cast<std::size_t>(count)});
  auto& returned = opjudge::outcome.returned;  // which may hold a predicted account
  returned[std::string_view(account).copy(returned.data(), returned.size() - 1)] = '\0';
}

extern "C" void opjudge_wait_for_a_long_call() {
  std::uint64_t periods = 0;
  if (read(opjudge::long_call_timer.get(), &periods, sizeof periods) < 0 && errno != EINTR) pause();
}

extern "C" void opjudge_report_compiling(int compiling) {
  using namespace opjudge;
  send_report(Report::of(compiling != 0 ? Kind::compiling : Kind::not_compiling));
}

#pragma GCC visibility pop
