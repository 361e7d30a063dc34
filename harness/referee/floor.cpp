// The least time that the device needs for a case, by rates measured on it.
#include "harness/referee/floor.hpp"

#include <algorithm>

#include "harness/backends/instruments.hpp"

namespace opjudge {
namespace {

Microseconds best_time(const CacheEvictor& evictor, const std::function<void()>& work) {
  device::ContextFence fence;
  Microseconds best = Microseconds::max();
  for (int attempt = 0; attempt < 9; ++attempt) {
    evictor.evict();
    best = std::min(best, fence.time(work, true));
  }
  return best;
}

std::size_t bytes_except(const Plan& plan, Role role) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : plan.buffers) bytes += buffer.role == role ? 0 : buffer.bytes;
  return bytes;
}

}  // namespace

Floor::Floor(const DeviceFacts& facts, const CacheEvictor& evictor) : evictor_(evictor), cache_(facts.cache) {
  const device::Mapping junk = make_junk(std::min(device::habits().probe_bytes, count_of(facts.memory) / 8));
  launch_ = best_time(evictor, [&] { device::plain_read(junk.memory.get(), 0); });
  const Microseconds read = best_time(evictor, [&] { device::plain_read(junk.memory.get(), junk.size); });
  bytes_per_microsecond_ = static_cast<double>(junk.size) / (read - launch_).count();
}

double Floor::operations_per_microsecond(Arithmetic arithmetic) {
  const auto [rate, is_new] = rates_.try_emplace(arithmetic);
  for (const bool matrix_units : {false, true}) {
    const double operations = is_new ? device::peak_work(arithmetic, matrix_units) : 0;
    if (operations == 0) continue;
    const Microseconds time = best_time(evictor_, [&] { device::peak_work(arithmetic, matrix_units); });
    rate->second = std::max(rate->second, operations / (time - launch_).count());
  }
  return rate->second;
}

Microseconds Floor::reading(const Plan& plan) const {
  return launch_ + Microseconds{static_cast<double>(bytes_except(plan, Role::output) - plan.unread_bytes) /
                                bytes_per_microsecond_};
}

Microseconds Floor::of(const Plan& plan) {
  const std::size_t read = bytes_except(plan, Role::output);
  const std::size_t written = bytes_except(plan, Role::input);
  // What fits in the cache need not reach memory before the clock stops.
  const std::size_t moved = read - plan.unread_bytes + written - std::min(written, count_of(cache_));
  const double moving = static_cast<double>(moved) / bytes_per_microsecond_;
  // No device takes longer over one operation than over one byte, so such a case needs no rate measured.
  const double computing = plan.operations <= moved
                               ? 0
                               : static_cast<double>(plan.operations) / operations_per_microsecond(plan.arithmetic);
  return launch_ + Microseconds{std::max(moving, computing)};
}

}  // namespace opjudge
