// The referee's end of one runner.
#include "harness/referee/runner_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "harness/confine/layers.hpp"
#include "harness/runner/stack.hpp"

namespace opjudge {
namespace {

using Kind = Report::Kind;

Strings runner_environment() {
  Strings variables =
      inherited_variables({"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                           "HSA_ENABLE_IPC_MODE_LEGACY", "HSA_OVERRIDE_GFX_VERSION", "OPENBLAS_CORETYPE"});
  // An idle pool that spins takes a core from whatever is being timed.
  variables.insert(variables.end(),
                   {"OMP_WAIT_POLICY=passive", "OPENBLAS_THREAD_TIMEOUT=4", "LANG=C.UTF-8", "TMPDIR=."});
  // The C library keeps five stacks of the usual size for the next threads. So it must with the runner's larger
  // ones.
  variables.push_back(fmt::format("GLIBC_TUNABLES=glibc.pthread.stack_cache_size={}", 5 * thread_mapping_bytes));
  return variables;
}

Strings runner_arguments(const Job& job, const DeviceFacts& facts, const fs::path& scratch) {
  // The rest of /proc would show opjudge's command line, and a seed may be on it.
  Policy policy{.enforced = job.limits.confined,
                .readable = library_paths(),
                .writable = {scratch, "/dev/null", "/dev/zero", "/proc/self"},
                .file_size = job.limits.scratch};
  policy.readable.insert(policy.readable.end(), {job.launch.object, "/dev/urandom", "/proc/cpuinfo",
                                                 "/proc/meminfo", "/sys/devices/system"});
  policy.readable.insert(policy.readable.end(), job.launch.readable.begin(), job.launch.readable.end());
  Strings arguments = policy.to_arguments();
  arguments.insert(arguments.begin(), {fs::read_symlink("/proc/self/exe").replace_filename("runner"),
                                       facts.identity, job.launch.object, job.variant});
  return arguments;
}

}  // namespace

RunnerProcess::RunnerProcess(const Job& job, const DeviceFacts& facts, const Workspace& workspace,
                             const SharedWord& flag, std::size_t spare_bytes)
    : limits_(job.limits),
      spare_bytes_(spare_bytes),
      socket_(make_socket_pair(SOCK_SEQPACKET)),
      pipe_(make_pipe()),
      log_(std::move(pipe_.first), count_of(limits_.output)),
      process_({.arguments = runner_arguments(job, facts, scratch_.path()),
                .environment = runner_environment(),
                .folder = scratch_.path(),
                .descriptors = {pipe_.second.get(), pipe_.second.get(), socket_.second.get()}}) {
  socket_.second.close();
  pipe_.second.close();
  for (std::size_t i = 0; i < workspace.mappings().size(); ++i) {
    const device::Mapping& mapping = workspace.mappings()[i];
    const Grant grant{mapping.size, workspace.role(i) == Role::input ? 0U : 1U};
    send_packet(socket_.first.get(), &grant, sizeof grant, mapping.descriptor.get());
  }
  const Grant last;
  send_packet(socket_.first.get(), &last, sizeof last, flag.descriptor().get());
}

bool RunnerProcess::is_starting() const {
  pollfd line{socket_.first.get(), POLLIN, 0};
  return !watch_ && poll(&line, 1, 0) == 0;
}

void RunnerProcess::await_start() {
  const Answer start = stopped(await(Kind::ready, 0, Seconds{120}));
  if (!start.ruling.accepted())
    throw std::runtime_error(fmt::format("the runner did not start: {} {}", start.ruling.reason, finish()));
  layers_ = split(start.text, ',');
  watch_.emplace(process_.id(), scratch_.path(), limits_, spare_bytes_);
}

// A runner that takes no orders is found out by await().
void RunnerProcess::post(const Order& order) {
  send_packet(socket_.first.get(), &order, sizeof order);
  watch_.value().resume();
}

void RunnerProcess::wake() const { kill(process_.id(), SIGCONT); }

// A limit that has been passed explains whatever else went wrong.
Answer RunnerProcess::freeze(const Answer& answer) {
  const Answer frozen = stopped(answer);
  const Ruling ruling = watch_.value().look();
  return ruling.accepted() ? with_refusals(frozen) : Answer{ruling};
}

Answer RunnerProcess::with_refusals(Answer answer) const {
  const bool died = answer.ruling.verdict == Verdict::runtime_error || answer.ruling.verdict == Verdict::time_limit;
  if (const std::string refusals = died ? supervisor_.refusals() : ""; !refusals.empty())
    answer.ruling.reason += ", after " + refusals;
  return answer;
}

std::string RunnerProcess::finish() {
  process_.kill();
  log_.read_some();
  return log_.text();
}

Usage RunnerProcess::usage() const {
  Usage usage = watch_.value().usage();
  usage.confinement = layers_;
  return usage;
}

Answer RunnerProcess::await(Kind due, std::uint64_t ticket, Seconds limit) {
  // Asking a GPU for its free memory holds up the runner's own requests, so only a long call is looked in on.
  constexpr std::chrono::milliseconds interval(100);
  const auto deadline = Clock::now() + limit;
  auto next_look = Clock::now() + interval;
  do {
    std::array<pollfd, 3> sources{
        {{socket_.first.get(), POLLIN, 0}, {log_.descriptor(), POLLIN, 0}, {supervisor_.descriptor(), POLLIN, 0}}};
    poll(sources.data(), sources.size(), milliseconds_until(deadline, interval.count()));
    if (sources[1].revents != 0) log_.read_some();
    if (sources[0].revents != 0) return read_report(due, ticket);
    if ((sources[2].revents & POLLIN) != 0) supervisor_.answer(watch_.value().scratch());
    if (!watch_ || Clock::now() < next_look) continue;
    if (Ruling ruling = watch_->look(); !ruling.accepted()) return {std::move(ruling)};
    next_look = Clock::now() + interval / 2;
  } while (Clock::now() < deadline);
  return {{Verdict::time_limit, "it did not finish within the limit of " + format_duration(limit)}};
}

Answer RunnerProcess::read_report(Kind due, std::uint64_t ticket) {
  std::array<std::byte, sizeof(Report) + 1> packet{};
  Descriptor listener;
  const ssize_t size = receive_waiting(socket_.first.get(), packet, due == Kind::ready ? &listener : nullptr);
  if (size <= 0) return gone();
  const std::optional<Report> report = parse_report({packet.data(), static_cast<std::size_t>(size)});
  if (report && listener)
    supervisor_ = {std::move(listener), process_.id(), is_confined(split(report->message(), ','))};
  const bool in_turn =
      report && (report->ticket == ticket || (report->ticket == 0 && report->kind == Kind::failed)) &&
      (report->kind == due || report->kind == Kind::failed || report->kind == Kind::out_of_memory ||
       (report->kind == Kind::unsupported && due == Kind::loaded));
  return in_turn ? answer_of(*report)
                 : Answer{{Verdict::rule_violation, "it wrote to the runner's line to the referee"}};
}

Answer RunnerProcess::gone() {
  const std::optional<Ending> ending = process_.wait_for(Seconds{2});
  return {
      {Verdict::runtime_error, ending ? "it " + ending->describe() : "it closed the runner's line to the referee"}};
}

Answer RunnerProcess::stopped(const Answer& answer) {
  if (!answer.ruling.accepted()) return answer;
  kill(process_.id(), SIGSTOP);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  for (const auto deadline = Clock::now() + limits_.call_time; Clock::now() < deadline;) {
    siginfo_t state{};
    waitid(P_PID, static_cast<id_t>(process_.id()), &state, WSTOPPED | WEXITED | WNOHANG | WNOWAIT);
    if (state.si_pid != 0) return state.si_code == CLD_STOPPED ? answer : gone();
    const timespec patience{0, 10'000'000};
    sigtimedwait(&child_signal, nullptr, &patience);
  }
  return {{Verdict::time_limit, "one of its threads could not be stopped"}};
}

}  // namespace opjudge
