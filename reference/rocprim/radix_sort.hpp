// rocPRIM's stable sort of unsigned integers, for by_rank.cuh.
#pragma once

#include "with_storage.hpp"
// It needs that one first.
#include <rocprim/device/device_radix_sort.hpp>

#include "../by_rank.cuh"

namespace reference {

struct RadixSort : WithStorage {
  template <class Rank>
  void operator()(Rank* ranks, std::uint32_t* indices, std::size_t n) {
    const DeviceArray<Rank> sorted_ranks(n);
    const DeviceArray<std::uint32_t> sorted_indices(n);
    run([&](void* storage, std::size_t& bytes) {
      return rocprim::radix_sort_pairs(storage, bytes, ranks, sorted_ranks.data(), indices, sorted_indices.data(),
                                       static_cast<unsigned>(n));
    });
    check(hipMemcpy(indices, sorted_indices.data(), n * sizeof *indices, hipMemcpyDeviceToDevice));
  }
};

}  // namespace reference
