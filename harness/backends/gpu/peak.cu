// The most arithmetic that a GPU can do, on its ordinary units and on its matrix units.
#include <cuda_fp16.h>

#include "harness/backends/gpu/runtime.hpp"
#include "harness/backends/instruments.hpp"

#if defined(__MACACC__)
#include "harness/backends/gpu/peak.cuh"

namespace opjudge::peak {
inline bool launch_matrix_work(Arithmetic /*arithmetic*/, unsigned /*blocks*/, Tally* /*tally*/) { return false; }
}  // namespace opjudge::peak
#elif defined(__HIP__)
#include "harness/backends/hip/matrix_units.cuh"
#else
#include "harness/backends/cuda/matrix_units.cuh"
#endif

namespace opjudge::device {
namespace {

using namespace peak;

template <class T>
__global__ void __launch_bounds__(threads) multiply_add(Tally* tally, T half) {
  T sums[chains];
#pragma unroll
  for (int c = 0; c < chains; ++c) sums[c] = static_cast<T>(threadIdx.x + static_cast<unsigned>(c));
#pragma unroll 32
  for (int round = 0; round < 4 * rounds; ++round) {
#pragma unroll
    for (T& sum : sums) sum = fma(sum, half, static_cast<T>(1));
  }
  T total = 0;
#pragma unroll
  for (const T sum : sums) total += sum;
  report(tally, 2.0 * chains * 4 * rounds, total);
}

__global__ void __launch_bounds__(threads) multiply_add_f16(Tally* tally, float half) {
  const __half2 halves = __floats2half2_rn(half, half / 2);
  __half2 sums[chains];
#pragma unroll
  for (int c = 0; c < chains; ++c)
    sums[c] = __float2half2_rn(static_cast<float>(threadIdx.x + static_cast<unsigned>(c)));
#pragma unroll 32
  for (int round = 0; round < 4 * rounds; ++round) {
#pragma unroll
    for (__half2& sum : sums) sum = __hfma2(sum, halves, halves);
  }
  float total = 0;
#pragma unroll
  for (const __half2& sum : sums) total += __low2float(sum) + __high2float(sum);
  report(tally, 4.0 * chains * 4 * rounds, total);
}

}  // namespace

double peak_work(Arithmetic arithmetic, bool matrix_units) {
  static const Scratch<Tally>& tally = *new Scratch<Tally>(1);
  static std::map<std::pair<Arithmetic, bool>, double> counts;
  const auto blocks = static_cast<unsigned>(blocks_each * gpu::attribute(cudaDevAttrMultiProcessorCount));
  if (!matrix_units) {
    if (arithmetic == Arithmetic::f64) {
      multiply_add<<<blocks, threads>>>(tally.data(), 0.5);
    } else if (arithmetic == Arithmetic::f16) {
      multiply_add_f16<<<blocks, threads>>>(tally.data(), 0.5F);
    } else {
      multiply_add<<<blocks, threads>>>(tally.data(), 0.5F);
    }
  } else if (!launch_matrix_work(arithmetic, blocks, tally.data())) {
    return 0;
  }
  detail::check_launch();
  // Only the first launch waits for its count, so later ones can be timed.
  const auto [count, is_new] = counts.try_emplace({arithmetic, matrix_units});
  if (is_new) count->second = to_host(tally.data(), 1)[0].operations * blocks * threads;
  return count->second;
}

}  // namespace opjudge::device
