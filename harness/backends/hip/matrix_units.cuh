// A kernel that keeps an AMD GPU's matrix units busy, on the cards that have these instructions. One file includes
// this.
#pragma once

#include <opjudge/task.hpp>

#include "harness/backends/gpu/peak.cuh"

namespace opjudge::peak {
namespace {

template <class T>
using Four [[gnu::vector_size(4 * sizeof(T))]] = T;

// Each instruction is a 16 by 16 product of depth 4, or of depth 16 in f16, by a wavefront of 64.
template <class Sum, class Operand>
__global__ void __launch_bounds__(threads) matrix_work(Tally* tally, [[maybe_unused]] Operand x) {
  Four<Sum> d[chains] = {};
  double operations = 0;
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (Four<Sum>& c : d) {
      if constexpr (std::is_same_v<Operand, double>) {
        c = __builtin_amdgcn_mfma_f64_16x16x4f64(x, x, c, 0, 0, 0);
      } else if constexpr (std::is_same_v<Operand, float>) {
        c = __builtin_amdgcn_mfma_f32_16x16x4f32(x, x, c, 0, 0, 0);
      } else {
        c = __builtin_amdgcn_mfma_f32_16x16x16f16(x, x, c, 0, 0, 0);
      }
    }
  }
  operations = 2.0 * 16 * 16 * (std::is_floating_point_v<Operand> ? 4 : 16) / 64 * chains * rounds;
#endif
  double total = 0;
  for (const Four<Sum>& c : d) total += c[0];
  report(tally, operations, total);
}

bool launch_matrix_work(Arithmetic arithmetic, unsigned blocks, Tally* tally) {
  if (arithmetic == Arithmetic::f64) matrix_work<double><<<blocks, threads>>>(tally, 0.0);
  if (arithmetic == Arithmetic::f32) matrix_work<float><<<blocks, threads>>>(tally, 0.0F);
  if (arithmetic == Arithmetic::f16) matrix_work<float><<<blocks, threads>>>(tally, Four<_Float16>{});
  return true;
}

}  // namespace
}  // namespace opjudge::peak
