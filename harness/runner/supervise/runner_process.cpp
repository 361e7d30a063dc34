// The judge's end of one runner.
#include "harness/runner/supervise/runner_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

#include "harness/runner/supervise/runner_start.hpp"
#include "harness/sandbox/process/busy_clock.hpp"
#include "harness/sandbox/process/forked_child.hpp"

namespace opjudge {

using Kind = Report::Kind;
using Use = DeviceLock::Use;

RunnerProcess::RunnerProcess(const Launch& launch, const Limits& limits, RunnerDevice device,
                             const std::string& variant)
    : device_(std::move(device)),
      traits_(launch.traits),
      is_under_tool_(!launch.tool.empty()),
      is_our_child_(launch.fork_server.empty() || is_under_tool_),
      limits_(limits_of_runner(launch, limits)),
      socket_(make_socket_pair(SOCK_SEQPACKET)),
      pipe_(make_pipe()),
      log_(std::move(pipe_.first), count_of(limits_.output)),
      process_(start_runner(launch, limits_, device_.programs,
                            {.arguments = {device_.identity, variant},
                             .folder = scratch_.path(),
                             .descriptors = {pipe_.second.get(), pipe_.second.get(), socket_.second.get()}})) {
  socket_.second.close();
  pipe_.second.close();
}

void RunnerProcess::grant(const Grant& grant, const Descriptor& memory) const {
  send_packet(socket_.first.get(), &grant, sizeof grant, memory.get());
}

bool RunnerProcess::is_starting() const {
  pollfd line{socket_.first.get(), POLLIN, 0};
  return !watch_ && poll(&line, 1, 0) == 0;
}

void RunnerProcess::await_start(DeviceMemory device_memory) {
  const Answer start = stopped(await(Kind::ready, 0, Seconds{120}));
  if (!start.status.accepted())
    throw FailedStart(fmt::format("the runner did not start: {} {}", start.status.reason, finish()));
  if (device_.lock.use() == Use::stoppable) device_.lock.set(Use::shared);
  layers_ = split(start.text, ',');
  watch_.emplace(process_->id(), scratch_.path(), limits_, std::move(device_memory),
                 traits_.compiles || is_under_tool_);
  if (traits_.compiles && supervisor_.descriptor() < 0) watch_->scratch().expect_removals();
}

// A runner that takes no orders is found out by await().
void RunnerProcess::post(const Order& order, const std::string& description) {
  send_packet(socket_.first.get(), &order, sizeof order);
  if (!description.empty()) send_packet(socket_.first.get(), description.data(), description.size());
  calls_ += order.ticket != 0 && order.rehearsal_us < 0 ? 1 : 0;
  watch_.value().resume(device_.lock.use() == Use::exclusive);
}

void RunnerProcess::wake() const { kill(-process_->id(), SIGCONT); }

// A limit that has been passed explains whatever else went wrong.
Answer RunnerProcess::freeze(const Answer& answer) {
  const Answer frozen = stopped(answer);
  const bool is_alone = device_.lock.use() == Use::exclusive;
  // A runner that compiles has made its first calls beside others, and only repeats them alone.
  const bool is_hurried = is_alone && device_.is_shared && traits_.compiles && frozen.status.accepted();
  const Status usage = watch_.value().look(is_alone, is_hurried);
  const Answer outcome = usage.accepted() ? with_refusals(frozen) : Answer{usage};
  if (!outcome.status.accepted()) end();
  if (device_.lock.use() == Use::stoppable) device_.lock.set(Use::shared);
  return outcome;
}

// Compilers and their libraries try calls that they can do without, so an exception is put down to one only if it
// says so.
Answer RunnerProcess::with_refusals(Answer answer) const {
  const Status& status = answer.status;
  const bool died = traits_.compiles
                        ? contains(status.quoted, "not permitted")
                        : status.verdict == Verdict::runtime_error || status.verdict == Verdict::time_limit;
  if (const std::string refusals = died ? supervisor_.refusals() : ""; !refusals.empty())
    answer.status.reason += ", after " + refusals;
  return answer;
}

// A tool writes its report once the runner has seen its socket close.
void RunnerProcess::end() {
  if (is_under_tool_ && socket_.first) {
    socket_.first.close();
    wake();
    const auto deadline = Clock::now() + Seconds{20};
    while (!process_->wait_for(Seconds{0.01}) && Clock::now() < deadline) log_.read_some();
  }
  process_->kill();
}

std::string RunnerProcess::finish() {
  end();
  log_.read_some();
  return log_.text();
}

Usage RunnerProcess::usage() const {
  Usage usage = watch_.value().usage();
  usage.confinement = layers_;
  return usage;
}

void RunnerProcess::give_way() {
  stop_group(process_->id());
  device_.lock.give_way();
  wake();
}

Answer RunnerProcess::await(Kind due, std::uint64_t ticket, Seconds limit) {
  // Asking a GPU for its free memory holds up the runner's own requests, so only a long call is looked in on.
  constexpr std::chrono::milliseconds interval(100);
  DeviceLock& lock = device_.lock;
  const Seconds compiled_before = time_compiling_;
  compiling_ = traits_.compiles && due == Kind::loaded;
  // It first says whether it is compiling after a while.
  const Seconds allowed = limit + (traits_.compiles ? 2 * interval : Seconds{0});
  // A call that takes far longer than any before it is likely to hang, and must not keep the device until its
  // limit. If it ends after all, it is one outlier among the samples, and the next call is given more time.
  const Seconds overdue_after = due == Kind::done ? Seconds{2} + 3 * longest_call_ : Seconds::max();
  auto next_look = Clock::now() + interval;
  BusyClock clock(process_->id());
  for (Seconds running{0}; running < allowed;) {
    const bool gives_up_device = device_.is_shared && (compiling_ || running > overdue_after);
    const bool has_neighbours = lock.use() == Use::shared || lock.use() == Use::stoppable || gives_up_device;
    if (has_neighbours && !lock.has_earned_turn()) lock.set(Use::stoppable);
    std::array<pollfd, 3> sources{
        {{socket_.first.get(), POLLIN, 0}, {log_.descriptor(), POLLIN, 0}, {supervisor_.descriptor(), POLLIN, 0}}};
    const int longest_sleep =
        has_neighbours ? milliseconds_between_looks_at_lock : static_cast<int>(interval.count());
    poll(sources.data(), sources.size(), milliseconds_until(Clock::now() + (allowed - running), longest_sleep));
    (compiling_ ? time_compiling_ : running) += clock.lap(has_neighbours);

    if (sources[1].revents != 0) log_.read_some();
    if (std::optional<Answer> answer = sources[0].revents != 0 ? read_report(due, ticket) : std::nullopt) {
      answer->compiling = time_compiling_ - compiled_before;
      if (due == Kind::done) longest_call_ = std::max(longest_call_, running);
      return *answer;
    }
    if (time_compiling_ > limits_.compile_time)
      return {{Verdict::compile_error,
               "it did not finish compiling within the limit of " + format_duration(limits_.compile_time)}};
    if ((sources[2].revents & POLLIN) != 0) supervisor_.answer(watch_.value().scratch());
    if (lock.use() == Use::stoppable && lock.is_wanted()) {
      give_way();
      clock.skip();
    }
    if (!watch_ || Clock::now() < next_look) continue;
    if (Status usage = watch_->look(!has_neighbours); !usage.accepted()) return {std::move(usage)};
    next_look = Clock::now() + (has_neighbours ? 4 * interval : interval / 2);
  }
  return {{Verdict::time_limit, "it did not finish within the limit of " + format_duration(limit)}};
}

bool RunnerProcess::is_in_turn(const Report& report, Kind due, std::uint64_t ticket) const {
  if (report.kind == Kind::failed) return report.ticket == ticket || report.ticket == 0;
  const bool may_be_unsupported = due == Kind::loaded || (traits_.needs_types && calls_ == 1);
  return report.ticket == ticket && (report.kind == due || report.kind == Kind::out_of_memory ||
                                     (report.kind == Kind::library_kernel && traits_.traces_itself) ||
                                     (report.kind == Kind::unsupported && may_be_unsupported));
}

std::optional<Answer> RunnerProcess::read_report(Kind due, std::uint64_t ticket) {
  std::array<std::byte, sizeof(Report) + 1> packet{};
  Descriptor listener;
  const ssize_t size = receive_waiting(socket_.first.get(), packet, due == Kind::ready ? &listener : nullptr);
  if (size <= 0) return gone();
  const std::optional<Report> report = parse_report({packet.data(), static_cast<std::size_t>(size)});
  if (report && listener) supervisor_ = {std::move(listener), process_->id(), traits_.compiles};
  if (report && traits_.compiles && (report->kind == Kind::compiling || report->kind == Kind::not_compiling)) {
    compiling_ = report->kind == Kind::compiling;
    return std::nullopt;
  }
  return report && is_in_turn(*report, due, ticket)
             ? answer_of(*report)
             : Answer{{Verdict::rule_violation, "it wrote to the runner's line to the referee"}};
}

Answer RunnerProcess::gone() {
  const std::optional<Ending> ending = process_->wait_for(Seconds{2});
  return {
      {Verdict::runtime_error, ending ? "it " + ending->describe() : "it closed the runner's line to the referee"}};
}

// One that was forked elsewhere cannot be waited for, and may have children of its own.
ProcessState RunnerProcess::state() const {
  if (!is_our_child_) {
    const pid_t runner = process_->id();
    ProcessState state = state_of(runner);
    if (state == ProcessState::running || state == ProcessState::ended) return state;
    for (const pid_t member : members_of(runner)) {
      if (member != runner) state = std::min(state, state_of(member));
    }
    return state;
  }
  siginfo_t change{};
  waitid(P_PID, static_cast<id_t>(process_->id()), &change, WSTOPPED | WEXITED | WNOHANG | WNOWAIT);
  return change.si_pid == 0              ? ProcessState::running
         : change.si_code == CLD_STOPPED ? ProcessState::stopped
                                         : ProcessState::ended;
}

Answer RunnerProcess::stopped(const Answer& answer) {
  // Under a tool nothing is timed.
  if (!answer.status.accepted() || is_under_tool_) return answer;
  kill(-process_->id(), SIGSTOP);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  constexpr Seconds blocked_for_good{0.05};  // then it is likely to wait for a child that has been stopped
  const Seconds longest = limits_.call_time + Seconds{2};  // a busy host may need more than a tight limit allows
  for (const auto start = Clock::now(); Clock::now() - start < longest;) {
    const ProcessState now = state();
    if (now == ProcessState::ended) return gone();
    if (now == ProcessState::stopped) return answer;
    if (now == ProcessState::blocked && Clock::now() - start > blocked_for_good) return answer;
    const timespec patience{0, is_our_child_ ? 10'000'000 : 100'000};
    sigtimedwait(&child_signal, nullptr, &patience);
  }
  return {{Verdict::time_limit, "one of its threads could not be stopped"}};
}

}  // namespace opjudge
