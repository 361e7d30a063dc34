// The referee: owns one device, and judges the jobs that opjudge sends it.
// Usage: referee DEVICE, with opjudge's socket as descriptor 3.
#include <csignal>
#include <cstdio>

#include "base/errors.hpp"
#include "harness/backends/instruments.hpp"
#include "harness/process/child.hpp"
#include "harness/process/device_lock.hpp"
#include "harness/referee/baseline.hpp"

namespace opjudge {
namespace {

// Before any thread starts, so that SIGCHLD stays pending for whoever waits for a runner to stop.
void block_child_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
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
  std::optional<DeviceLock> turn(hello.facts.identity);  // for each job, opjudge holds it
  device::open();
  Station station{hello.facts, CacheEvictor(hello.facts), std::nullopt};
  const Opened opened{device::obstacle_to_sharing()};
  device::synchronize();
  turn.reset();
  channel.send(opened);
  while (const std::optional<Message> message = channel.receive()) {
    if (std::holds_alternative<Noise>(*message)) {
      channel.send(Noise{device::sources_of_noise(station.facts)});
      continue;
    }
    if (const auto* request = std::get_if<BaselineJob>(&*message)) {
      const BaselineResult result = time_baseline(*request, station);
      device::trim_scratch();
      channel.send(result);
      continue;
    }
    const Outcome outcome =
        sweep(std::get<Job>(*message), station, [&](const Progress& progress) { channel.send(progress); });
    if (!std::get<Job>(*message).direct) device::trim_scratch();
    channel.send(outcome);
  }
}

}  // namespace
}  // namespace opjudge

int main(int argc, char** argv) {
  using namespace opjudge;
  if (argc != 2) return 2;
  die_with_parent();
  block_child_signal();
  const Channel channel{Descriptor(referee_socket)};
  try {
    serve(channel, argv[1]);
  } catch (const std::exception& error) {
    // The device's state is now unknown, so this referee ends and opjudge starts another.
    Outcome failure;
    failure.result.ruling = {Verdict::judge_error, error.what()};
    channel.send(failure);
  }
  std::fflush(nullptr);
  _exit(0);
}
