// rocPRIM's radix sort over CUB's.
#pragma once

#include <cub/device/device_radix_sort.cuh>

namespace rocprim {

template <class... Arguments>
cudaError_t radix_sort_pairs(void* storage, size_t& bytes, Arguments... arguments) {
  return cub::DeviceRadixSort::SortPairs(storage, bytes, arguments...);
}

template <class... Arguments>
cudaError_t radix_sort_pairs_desc(void* storage, size_t& bytes, Arguments... arguments) {
  return cub::DeviceRadixSort::SortPairsDescending(storage, bytes, arguments...);
}

}  // namespace rocprim
