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
    best = std::min(best, fence.time(work));
  }
  return best;
}

}  // namespace

Floor::Floor(const DeviceFacts& facts, const CacheEvictor& evictor) : cache_(facts.cache) {
  const device::Mapping junk = make_junk(std::min(device::habits().probe_bytes, count_of(facts.memory) / 8));
  launch_ = best_time(evictor, [&] { device::plain_read(junk.memory.get(), 0); });
  const Microseconds read = best_time(evictor, [&] { device::plain_read(junk.memory.get(), junk.size); });
  bytes_per_microsecond_ = static_cast<double>(junk.size) / (read - launch_).count();
}

Microseconds Floor::of(const Plan& plan) const {
  std::size_t read = 0;
  std::size_t written = 0;
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.role != Role::output) read += buffer.bytes;
    if (buffer.role != Role::input) written += buffer.bytes;
  }
  // What fits in the cache need not reach memory before the clock stops.
  const std::size_t moved = read - plan.unread_bytes + written - std::min(written, count_of(cache_));
  return launch_ + Microseconds{static_cast<double>(moved) / bytes_per_microsecond_};
}

}  // namespace opjudge
