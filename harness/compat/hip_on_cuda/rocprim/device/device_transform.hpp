// rocPRIM's transforms over Thrust's.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "../functional.hpp"

namespace rocprim {

template <class In, class Out, class Function>
cudaError_t transform(In in, Out out, size_t n, Function function) {
  thrust::transform(thrust::cuda::par_nosync, in, in + n, out, function);
  return cudaSuccess;
}

template <class A, class B, class Out, class Function>
cudaError_t transform(A a, B b, Out out, size_t n, Function function) {
  thrust::transform(thrust::cuda::par_nosync, a, a + n, b, out, function);
  return cudaSuccess;
}

}  // namespace rocprim
