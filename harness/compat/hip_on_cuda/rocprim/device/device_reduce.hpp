// rocPRIM's reduction over CUB's.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "../functional.hpp"

namespace rocprim {

template <class In, class Out, class T, class Operator>
cudaError_t reduce(void* storage, size_t& bytes, In in, Out out, T init, size_t n, Operator op) {
  return cub::DeviceReduce::Reduce(storage, bytes, in, out, n, op, init);
}

}  // namespace rocprim
