// Pushes the inputs out of the device's cache before a timed call.
#include "harness/referee/cache_evictor.hpp"

#include <opjudge/datasets.hpp>

#include "harness/backends/instruments.hpp"

namespace opjudge {

device::Mapping make_junk(std::size_t bytes) {
  device::Mapping junk = device::create_mapping(bytes, device::Sharing::none);
  fill_words(reinterpret_cast<std::uint32_t*>(junk.memory.get()), junk.size / sizeof(std::uint32_t), Random{});
  return junk;
}

CacheEvictor::CacheEvictor(const DeviceFacts& facts)
    : junk_(make_junk(device::timing_settings().cache_turns * count_of(facts.cache))) {}

void CacheEvictor::evict() const { device::plain_read(junk_.memory.get(), junk_.size); }

}  // namespace opjudge
