// Collects what a child prints, within bounds.
#include "harness/sandbox/process/capture.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <cmath>
#include <csignal>

#include "harness/sandbox/process/busy_clock.hpp"

namespace opjudge {

OutputLog::OutputLog(Descriptor pipe, std::size_t limit) : pipe_(std::move(pipe)), limit_(limit) {
  fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
}

void OutputLog::read_some() {
  if (!pipe_) return;
  std::array<char, 65536> block;
  const ssize_t count = read(pipe_.get(), block.data(), block.size());
  if (count == 0) pipe_.close();
  if (count <= 0) return;
  const std::size_t kept = std::min(static_cast<std::size_t>(count), limit_ - kept_.size());
  kept_.append(block.data(), kept);
  dropped_ += static_cast<std::size_t>(count) - kept;
}

std::string OutputLog::text() const {
  return dropped_ == 0 ? kept_ : fmt::format("{}\n[{} more bytes were dropped]\n", kept_, dropped_);
}

int milliseconds_until(std::chrono::time_point<Clock, Seconds> deadline, int most) {
  const double left = std::ceil(Seconds(deadline - Clock::now()).count() * 1000);
  return static_cast<int>(std::clamp<double>(left, 0, most));
}

// `cores` may be null.
static Captured run(Command command, Seconds limit, std::size_t output_limit, DeviceLock* cores) {
  auto [reader, writer] = make_pipe();
  command.descriptors = {writer.get(), command.descriptors.empty() ? writer.get() : command.descriptors[0]};
  Child child(command);
  writer.close();
  OutputLog log(std::move(reader), output_limit);
  BusyClock clock(child.id());
  Seconds time{0};
  while (log.descriptor() >= 0 && time < limit) {
    pollfd readable{log.descriptor(), POLLIN, 0};
    poll(&readable, 1,
         milliseconds_until(Clock::now() + (limit - time),
                            cores != nullptr ? milliseconds_between_looks_at_lock : 1000));
    log.read_some();
    time += clock.lap(cores != nullptr);
    if (cores == nullptr || !cores->is_wanted()) continue;
    stop_group(child.id());
    kill(child.id(), SIGCONT);  // it only waits, and must be awake to end the others if this process dies
    cores->give_way();
    kill(-child.id(), SIGCONT);
    clock.skip();
  }
  return {child.wait_for(limit - time), log.text(), time};
}

Captured run_captured(Command command, Seconds limit, std::size_t output_limit) {
  return run(std::move(command), limit, output_limit, nullptr);
}

Captured run_giving_way(Command command, Seconds limit, std::size_t output_limit) {
  DeviceLock cores = DeviceLock::of_cores(DeviceLock::Use::stoppable);
  return run(std::move(command), limit, output_limit, &cores);
}

}  // namespace opjudge
