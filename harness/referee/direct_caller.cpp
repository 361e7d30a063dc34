// Calls a submission inside the referee, for debuggers and for cards that cannot share memory. Never ranked.
#include <sys/time.h>

#include <cmath>

#include "harness/referee/caller.hpp"
#include "harness/runner/loaded_object.hpp"
#include "harness/runner/stack.hpp"

namespace opjudge {
namespace {

// SIGALRM ends this process, which opjudge reads as the time limit.
class Alarm {
 public:
  explicit Alarm(Seconds limit) { set(limit); }
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { set(Seconds{0}); }

 private:
  static void set(Seconds limit) {
    const auto microseconds = static_cast<long>(std::ceil(Microseconds(limit).count()));
    const itimerval timer{{0, 0}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
  }
};

class DirectCaller final : public Caller {
 public:
  explicit DirectCaller(const Job& job) : job_(job) {
    require_executable(job.launch.object);
    set_stack_sizes();
  }

  Answer load() override {
    const Alarm alarm(load_time_limit(job_.limits));
    return answer_of(submission_.load(job_.launch.object, job_.variant));
  }

  Answer call(const Call& call, bool ranked_size, Seconds limit) override {
    device::synchronize();
    const Alarm alarm(limit);
    return answer_of(submission_.call(call, ranked_size));
  }

  std::string finish() override {
    std::fflush(nullptr);  // its prints go straight to opjudge's standard error
    return "";
  }

 private:
  const Job& job_;
  LoadedObject submission_;
};

}  // namespace

std::unique_ptr<Caller> make_direct_caller(const Job& job) { return std::make_unique<DirectCaller>(job); }

}  // namespace opjudge
