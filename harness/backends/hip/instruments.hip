// The referee's kernels on an AMD GPU.
#include <hip/hip_runtime.h>

#include <opjudge/primitives.hpp>
#include <rocprim/device/device_radix_sort.hpp>

#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/instruments.hpp"

// A profiler's list has the call's kernels between two of these.
extern "C" __global__ void opjudge_mark() {}

namespace opjudge {

void stable_sort_pairs(std::uint32_t* keys, std::uint32_t* values, std::size_t n) {
  if (n == 0) return;
  const Scratch<std::uint32_t> sorted(2 * n);
  std::size_t bytes = 0;
  const auto sort = [&](void* storage) {
    gpu::check(rocprim::radix_sort_pairs(storage, bytes, keys, sorted.data(), values, sorted.data() + n, n),
               "sorting");
  };
  sort(nullptr);
  sort(Scratch<std::byte>(bytes).data());
  copy_bytes(keys, sorted.data(), n * sizeof *keys);
  copy_bytes(values, sorted.data() + n, n * sizeof *values);
}

namespace device {

void show_to_profiler(const std::function<void()>& work) {
  opjudge_mark<<<1, 1>>>();
  work();
  opjudge_mark<<<1, 1>>>();
  synchronize();
}

}  // namespace device
}  // namespace opjudge
