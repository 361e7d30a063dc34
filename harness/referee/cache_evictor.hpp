// Pushes the inputs out of the device's cache before a timed call.
#pragma once

#include "harness/backends/device.hpp"

namespace opjudge {

// It reads rather than writes: dirty lines would be written back on the submission's time.
class CacheEvictor {
 public:
  explicit CacheEvictor(const DeviceFacts& facts);
  void evict() const;

 private:
  device::Mapping junk_;
};

// Private device memory full of random bits, which nothing can compress or share between pages.
device::Mapping make_junk(std::size_t bytes);

}  // namespace opjudge
