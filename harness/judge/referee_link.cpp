// opjudge's end of one referee, and so of one device.
#include "harness/judge/referee_link.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <csignal>

#include "base/errors.hpp"
#include "harness/languages/python/fork_server.hpp"
#include "harness/sandbox/process/device_lock.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/sandbox/process/rendezvous.hpp"

namespace opjudge {
namespace {

// The user's own, so that debuggers and profilers reach the referee, but with nothing in it left to spin.
Strings referee_environment(const fs::path& own_libraries) {
  Strings variables = whole_environment();
  std::erase_if(variables, [](const std::string& variable) {
    return variable.starts_with("OMP_") || variable.starts_with("GOMP_") ||
           variable.starts_with("LD_LIBRARY_PATH=");
  });
  variables.insert(variables.begin(), {"OMP_WAIT_POLICY=passive", "OPENBLAS_THREAD_TIMEOUT=4"});
  // An organizer's own operator is compiled with no path to opjudge's libraries in it.
  const std::string_view others = std::getenv("LD_LIBRARY_PATH") != nullptr ? std::getenv("LD_LIBRARY_PATH") : "";
  variables.push_back(
      fmt::format("LD_LIBRARY_PATH={}{}{}", own_libraries.string(), others.empty() ? "" : ":", others));
  return variables;
}

}  // namespace

RefereeLink::RefereeLink(const Backend& backend, int device, Wrapping wrapping)
    : backend_(backend), wrapping_(std::move(wrapping)) {
  try {
    hello_ = start(std::to_string(device));
  } catch (const Unavailable& cause) {
    throw UnusableBackend(backend, cause.what());
  }
}

Hello RefereeLink::start(const std::string& which) {
  const fs::path program = layout::backend(backend_.name) / "referee";
  if (!fs::exists(program)) throw Unavailable("this opjudge was built without it");
  const Descriptor log(wrapping_.log.empty()
                           ? dup(STDERR_FILENO)
                           : open(wrapping_.log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  Command command{{program, which}, referee_environment(program.parent_path()), {}, {log.get(), log.get()}};
  if (!interpreter_.empty()) {
    command.arguments = {interpreter_, layout::share() / "python/opjudge_referee", own_libstdcxx(),
                         program.parent_path() / "python_referee.so", which};
  }
  command.environment.insert(command.environment.begin(), wrapping_.variables.begin(), wrapping_.variables.end());
  // Importing PyTorch would disturb a measurement on the same cores.
  const bool disturbs = !interpreter_.empty() && backend_.is_host;
  const DeviceLock cores = DeviceLock::of_cores(disturbs ? DeviceLock::Use::shared : DeviceLock::Use::none);
  Descriptor ours;
  if (wrapping_.command.empty()) {
    Descriptor theirs;
    std::tie(ours, theirs) = make_socket_pair(SOCK_STREAM);
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    command.descriptors = {log.get(), nowhere.get(), theirs.get()};
    process_ = std::make_unique<Child>(command);
  } else {
    const Rendezvous place;
    command.arguments.insert(command.arguments.begin(), wrapping_.command.begin(), wrapping_.command.end());
    command.arguments.push_back(place.address());
    ours = place.meet(*(process_ = std::make_unique<Child>(command)));
  }
  opened_.reset();
  const std::optional<Message> message = channel_.emplace(std::move(ours)).receive();
  if (!message) {
    const Ending ending = process_->wait_for(Seconds{5}).value_or(Ending{});
    throw Unavailable(ending.code == 127
                          ? "a library that it needs is not installed; ldd names it for " + program.string()
                          : "its referee " + ending.describe());
  }
  if (const auto* failure = std::get_if<Outcome>(&*message)) throw Unavailable(failure->result.status.reason);
  const auto& hello = std::get<Hello>(*message);
  if (!hello.unavailable.empty()) throw Unavailable(hello.unavailable);
  return hello;
}

// There is no telling how long another's turn at the device takes.
std::optional<Message> RefereeLink::receive(Seconds patience, const ProgressListener& listener) {
  for (bool is_waiting = false;;) {
    channel_.value().set_patience(is_waiting ? Seconds{0} : patience);
    std::optional<Message> message = channel_.value().receive();
    const Waiting* waiting = message ? std::get_if<Waiting>(&*message) : nullptr;
    if (waiting == nullptr) return message;
    is_waiting = waiting->has_begun;
    if (is_waiting) listener({0, "waiting for another opjudge to leave the device"});
  }
}

std::string RefereeLink::obstacle_to_sharing() {
  if (!process_) start(hello_.facts.identity);
  if (opened_) return opened_->obstacle_to_sharing;
  const std::optional<Message> message = receive(Seconds{0}, ignore_progress);
  if (!message || !std::holds_alternative<Opened>(*message)) {
    process_.reset();
    throw Unavailable(message ? std::get<Outcome>(*message).result.status.reason
                              : "the referee died while opening the device");
  }
  return opened_.emplace(std::get<Opened>(*message)).obstacle_to_sharing;
}

// A referee that fails answers with an Outcome, whatever was asked.
Message RefereeLink::ask(const Message& question, const Job& job, const ProgressListener& listener) {
  std::optional<Message> answer;
  if (!job.interpreter.empty() && std::exchange(interpreter_, job.interpreter) != job.interpreter) process_.reset();
  try {
    obstacle_to_sharing();
    // The referee enforces the limits itself, so a longer silence means that it or the device has hung.
    const Seconds patience = job.direct ? Seconds{0}
                                        : job.limits.variant_time + job.limits.compile_time * 3 +
                                              job.limits.call_time * 9 + Seconds{300};
    channel_.value().send(question);
    std::string label;
    while ((answer = receive(patience, job.shares_device ? ignore_progress : listener)) &&
           std::holds_alternative<Progress>(*answer)) {
      label = std::get<Progress>(*answer).label;
      listener(std::get<Progress>(*answer));
    }
    if (!answer) answer = Outcome{.result = {.status = explain_silence(job, label)}};
  } catch (const Unavailable& cause) {
    answer = Outcome{.result = {.status = {Verdict::judge_error, cause.what()}}};
  }
  if (auto* outcome = std::get_if<Outcome>(&*answer)) {
    if (!outcome->operator_mistake.empty()) throw InputError(outcome->operator_mistake);
    Status& status = outcome->result.status;
    outcome->result.variant = job.variant;
    outcome->was_crowded |= job.shares_device && status.verdict == Verdict::judge_error;
    if (status.verdict == Verdict::judge_error) status.reason = "The judge failed: " + printable(status.reason);
    if (status.verdict == Verdict::judge_error || (job.direct && status.failed())) end_after_failure();
  }
  return *answer;
}

Outcome RefereeLink::judge(const Job& job, const ProgressListener& listener) {
  return std::get<Outcome>(ask(job, job, listener));
}

void RefereeLink::end_after_failure() {
  if (!wrapping_.log.empty()) close();
  process_.reset();
}

void RefereeLink::close() {
  channel_.reset();
  if (process_) process_->wait_for(Seconds{120});
  process_.reset();
}

BaselineResult RefereeLink::baseline(const BaselineJob& job) {
  const Message answer = ask(job, {.direct = true}, ignore_progress);
  if (const auto* failure = std::get_if<Outcome>(&answer)) return {.status = failure->result.status};
  return std::get<BaselineResult>(answer);
}

// With --direct the submission shares the referee's process, so that process's death is the submission's.
Status RefereeLink::explain_silence(const Job& job, const std::string& last_label) {
  const Ending ending = process_->wait_for(Seconds{5}).value_or(Ending{true, SIGKILL});
  if (!job.direct || last_label.empty()) return {Verdict::judge_error, "the referee " + ending.describe()};
  const std::string place = fmt::format("At {} (seed {}), it ", last_label, job.seed);
  if (ending.signalled && ending.code == SIGALRM) {
    return {Verdict::time_limit,
            place + "did not finish within the limit of " + format_duration(job.limits.call_time) + "."};
  }
  return {Verdict::runtime_error, place + ending.describe() + "."};
}

}  // namespace opjudge
