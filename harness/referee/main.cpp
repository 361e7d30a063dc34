// The referee: owns one device, and judges the jobs that opjudge sends it.
// Usage: referee DEVICE [ADDRESS]. With no address, opjudge's socket is descriptor 3, and standard error
// becomes standard output once the loader has had its say. For an operator in Python, the user's interpreter loads
// the same code as python_referee.so, and calls main().
#include <csignal>
#include <cstdio>
#include <thread>

#include "base/errors.hpp"
#include "harness/backends/instruments.hpp"
#include "harness/referee/audit.hpp"
#include "harness/referee/baseline.hpp"
#include "harness/referee/inspection.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/sandbox/process/child.hpp"
#include "harness/sandbox/process/rendezvous.hpp"

namespace opjudge {
namespace {

// Before any thread starts, so that SIGCHLD stays pending for whoever waits for a runner to stop.
void block_child_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

Message answer_to(const Message& question, DeviceContext& context,
                  const std::function<void(const Progress&)>& tell) {
  if (const auto* job = std::get_if<Job>(&question)) return sweep(*job, context, tell);
  if (const auto* request = std::get_if<BaselineJob>(&question)) return time_baseline(*request, context);
  if (const auto* alternation = std::get_if<Alternation>(&question))
    return time_in_alternation(*alternation, context, tell);
  if (const auto* request = std::get_if<ProfileJob>(&question)) return profile_call(*request, context);
  if (const auto* request = std::get_if<AuditJob>(&question)) return audit_check(*request, context);
  if (const auto* probe = std::get_if<Probe>(&question)) return probe_device(*probe, context);
  return Noise{device::sources_of_noise(context.facts)};
}

// None of these harms the device, so the referee stays.
Message answer_or_excuse(const Message& question, DeviceContext& context,
                         const std::function<void(const Progress&)>& tell) {
  try {
    return answer_to(question, context, tell);
  } catch (const CannotRunHere& cause) {
    return Outcome{.result = {.status = {Verdict::skipped, cause.what()}},
                   .was_crowded = context.turns.is_shared() && tells_of_memory(cause.what())};
  } catch (const Crowded& cause) {
    return Outcome{.result = {.status = {Verdict::skipped, cause.what()}}, .was_crowded = true};
  } catch (const OperatorMistake& mistake) {
    // A library may say anything when an allocation fails.
    const bool was_crowded =
        context.turns.is_shared() && (tells_of_memory(mistake.what()) || context.turns.was_memory_short());
    return Outcome{.operator_mistake = was_crowded ? "" : mistake.what(), .was_crowded = was_crowded};
  }
}

// Once a job has given back all of its memory, little is in use but for other programs'. An allocation that failed
// for their sake is no submission's fault, and on a nearly full device neither the libraries nor the check work as
// usual.
void blame_other_programs(Outcome& outcome, const DeviceFacts& facts) {
  Status& status = outcome.result.status;
  const bool lacked_memory = status.verdict == Verdict::skipped && tells_of_memory(status.reason);
  if (!(status.failed() || lacked_memory) || outcome.was_crowded || !device::has_own_memory()) return;
  const double least_free =
      (tells_of_memory(status.reason) ? 0.7 : 0.1) * static_cast<double>(count_of(facts.memory));
  // The driver takes a moment to free what a killed runner had.
  for (const auto deadline = Clock::now() + Seconds{3}; Clock::now() < deadline;) {
    if (static_cast<double>(count_of(device::free_memory())) >= least_free) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  status = {Verdict::judge_error,
            "other programs leave only " + format_bytes(device::free_memory()) + " of the device's memory"};
}

void serve(const Channel& channel, const std::string& which_device) {
  Hello hello;
  try {
    hello.devices = device::list();
    hello.facts = hello.devices[device::choose(hello.devices, which_device)];
    hello.timing = device::ContextFence::method();
  } catch (const Unavailable& cause) {
    hello.unavailable = cause.what();
  }
  // opjudge can compile while the device opens.
  if (!channel.send(hello) || !hello.unavailable.empty()) return;
  Turns turns(hello.facts, [&](bool is_waiting) { channel.send(Waiting{is_waiting}); });
  device::open();
  DeviceContext context{hello.facts, turns, CacheEvictor(hello.facts), std::nullopt};
  const Opened opened{device::obstacle_to_sharing()};
  device::synchronize();
  turns.end();
  channel.send(opened);
  while (const std::optional<Message> message = channel.receive()) {
    const auto* job = std::get_if<Job>(&*message);
    turns.begin(job != nullptr ? *job : Job{.shares_device = std::holds_alternative<Noise>(*message)});
    Message answer = answer_or_excuse(*message, context, [&](const Progress& progress) { channel.send(progress); });
    // With --direct, a submission that has failed may have taken the device with it.
    if (job == nullptr || !job->direct) device::trim_scratch();
    if (job != nullptr && !job->direct && !job->shares_device)
      blame_other_programs(std::get<Outcome>(answer), hello.facts);
    turns.end();
    if (auto* outcome = std::get_if<Outcome>(&answer)) {
      outcome->had_room = turns.had_room();
      outcome->waited = turns.waited_in_job();
    }
    channel.send(answer);
  }
}

}  // namespace
}  // namespace opjudge

int main(int argc, char** argv) {
  using namespace opjudge;
  if (argc < 2) return 2;
  if (argc == 2) dup2(STDOUT_FILENO, STDERR_FILENO);
  die_with_parent();
  block_child_signal();
  const Channel channel{argc > 2 ? Rendezvous::join(argv[2]) : Descriptor(referee_socket)};
  try {
    serve(channel, argv[1]);
  } catch (const std::exception& error) {
    // The device's state is now unknown, so this referee ends and opjudge starts another.
    Outcome failure;
    failure.result.status = {Verdict::judge_error, error.what()};
    channel.send(failure);
  }
  std::fflush(nullptr);
  if (argc > 2) std::exit(0);  // a profiler may write its report on the way out
  _exit(0);
}
