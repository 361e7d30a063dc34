// A referee's turns at its device.
#include "harness/referee/turns.hpp"

#include <thread>

#include "harness/backends/device.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge {
namespace {

using Use = DeviceLock::Use;

// A runner that has been stopped may have left kernels behind. Contexts take turns of a millisecond or more on a
// GPU, so beside such a kernel an empty one takes that long.
bool is_device_idle() {
  constexpr int launches_in_a_row = 3;
  constexpr Microseconds longest_launch{600};
  if (!device::has_own_memory()) return true;
  int quick = 0;
  for (int attempt = 0; attempt < 2 * launches_in_a_row && quick < launches_in_a_row; ++attempt) {
    const auto start = Clock::now();
    device::plain_read(nullptr, 0);
    device::synchronize();
    quick = Clock::now() - start < longest_launch ? quick + 1 : 0;
    std::this_thread::sleep_for(Microseconds{100});
  }
  return quick == launches_in_a_row;
}

}  // namespace

bool tells_of_memory(const std::string& reason) {
  const std::string words = lowercase(reason);
  return std::ranges::any_of(
      std::array{"out of memory", "outofmemory", "device's memory", "device memory", "alloc", "sigkill"},
      [&](const char* sign) { return contains(words, sign); });
}

Turns::Turns(DeviceFacts facts, DeviceLock::WaitListener listener)
    : facts_(std::move(facts)), lock_(facts_.identity, Use::shared, std::move(listener)) {}

void Turns::begin(const Job& job) {
  is_shared_ = job.shares_device;
  stops_compilers_ = job.stops_compilers && device::has_own_memory();
  least_free_memory_ = facts_.memory;
  start_of_job_ = Clock::now();
  waited_before_job_ = waited();
  time_to_allocate_ = Seconds{0};
  if (is_shared_) {
    share();
  } else {
    lock_alone();
  }
}

void Turns::end() {
  cores_.reset();
  lock_.set(Use::none);
}

// Whoever waits for the GPU holds no cores.
void Turns::lock_alone() {
  cores_.reset();
  lock_.set(Use::exclusive);
  if (stops_compilers_) cores_ = DeviceLock::of_cores(Use::exclusive);
}

// While a kernel is left, the others go on, so that its owner comes to its end or to its limit.
void Turns::take_alone() {
  constexpr Seconds patience{40};
  constexpr Seconds longest_pause{1};
  if (lock_.use() == Use::exclusive) return;
  device::synchronize();
  look_at_memory();
  Seconds paused{0};
  for (Seconds pause{0.005}; paused < patience; pause = std::min(2 * pause, longest_pause)) {
    lock_alone();
    if (is_device_idle()) return;
    end();
    std::this_thread::sleep_for(pause);
    paused += pause;
    paused_ += pause;
  }
  lock_.set(Use::shared);
  throw Crowded();
}

void Turns::share() {
  if (!is_shared_ || lock_.has_earned_turn()) return;
  if (lock_.is_wanted()) device::synchronize();
  cores_.reset();
  lock_.set(Use::shared);
  if (Clock::now() > next_look_) look_at_memory();
}

void Turns::look_at_memory() {
  least_free_memory_ = std::min(least_free_memory_, device::free_memory());
  next_look_ = Clock::now() + std::chrono::milliseconds(50);
}

bool Turns::was_memory_short() {
  look_at_memory();
  return count_of(least_free_memory_) < count_of(facts_.memory) / 5;
}

bool Turns::had_room() const {
  constexpr double most_waiting = 0.75;  // of the job's time
  // On an H100 a buffer takes 1.3 ms to make, unless the driver is making other processes' contexts.
  constexpr Seconds longest_allocation{0.25};
  if (device::has_own_memory() && time_to_allocate_ > longest_allocation) return false;
  return count_of(least_free_memory_) >= count_of(facts_.memory) / 2 &&
         waited_in_job() < most_waiting * Seconds(Clock::now() - start_of_job_);
}

}  // namespace opjudge
