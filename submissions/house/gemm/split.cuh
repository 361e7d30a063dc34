// f32 GEMM on the bf16 matrix units, at f32's accuracy. A float is exactly the sum of three bf16 numbers, and of
// the nine products of two floats' parts, the three smallest are below f32's rounding. Six products at bf16's rate
// still take less time than one on the ordinary units.
#pragma once

#include "../scratch.cuh"
#include "portable.cuh"
#include "warpgroups.cuh"

namespace house {

// A matrix of reals. With `rotations`, the matrix is complex and each of its rows counts as two:
// (re, im) and then (-im, re).
struct RealView {
  const float* data;
  int rows, columns;
  bool rotations;

  __device__ float at(int row, int column) const {
    if (!rotations) return data[std::size_t{1} * row * columns + column];
    const float value = data[std::size_t{1} * (row / 2) * columns + (column ^ (row & 1))];
    return row % 2 == 1 && column % 2 == 0 ? -value : value;
  }
};

struct Split {
  RealView from;
  __nv_bfloat162* planes;
  std::size_t pairs_a_row;
};

// One launch splits both operands. An infinity times a part that is zero would be NaN, and the parts of a tiny
// number would underflow, so such an input asks for the portable kernel.
__global__ void __launch_bounds__(256) split_kernel(Split a, Split b, unsigned* unfit, unsigned call) {
  let_next_kernel_start();
  const Split own = blockIdx.y == 0 ? a : b;
  const std::size_t pairs = own.from.rows * own.pairs_a_row;
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < pairs; i += gridDim.x * 256) {
    const auto row = static_cast<int>(i / own.pairs_a_row);
    const auto column = static_cast<int>(2 * (i - row * own.pairs_a_row));
    const auto element = [&](int x) {
      const float value = x < own.from.columns ? own.from.at(row, x) : 0;
      const bool fits = value == 0 || (fabsf(value) > 0x1p-50F && fabsf(value) < 0x1p60F);
      if (!fits) *unfit = call;
      return value;
    };
    float2 rest{element(column), element(column + 1)};
    for (int plane = 0; plane < 3; ++plane) {
      const __nv_bfloat162 part = own.planes[plane * pairs + i] = __floats2bfloat162_rn(rest.x, rest.y);
      rest = {rest.x - __low2float(part), rest.y - __high2float(part)};
    }
  }
}

// False, with nothing done, for an odd n or if there is no memory for the parts.
template <class T>
bool split_product(const T* a, const T* b, T* c, Shape shape, const Card& card, Scratch& scratch) {
  constexpr int parts = is_complex<T> ? 2 : 1;
  if (std::max(shape.n, shape.k) >= 1 << 29 || parts * shape.n % 2 != 0) return false;
  const Shape real{shape.m, parts * shape.n, parts * shape.k};
  const std::size_t pairs_of_a = 3 * padded(real.k) / 2 * real.m;
  const std::size_t pairs_of_b = 3 * padded(real.n) / 2 * real.k;
  auto* planes = static_cast<__nv_bfloat162*>(scratch.at_least(4 * (pairs_of_a + pairs_of_b + 1)));
  if (planes == nullptr) return false;
  // A stale word that happens to equal the call's number only costs time.
  auto* unfit = reinterpret_cast<unsigned*>(planes + pairs_of_a + pairs_of_b);
  static unsigned calls = 0;
  split_kernel<<<dim3(static_cast<unsigned>(std::min<std::size_t>(8 * card.multiprocessors,
                                                                  std::max(pairs_of_a, pairs_of_b) / 1536 + 1)),
                      2),
                 256>>>(
      {{reinterpret_cast<const float*>(a), real.m, real.k, false}, planes, padded(real.k) / 2},
      {{reinterpret_cast<const float*>(b), real.k, real.n, is_complex<T>}, planes + pairs_of_a, padded(real.n) / 2},
      unfit, ++calls);
  if (card.is_filled_by(real, Medium::height, Medium::width)) {
    launch_warpgroups<Medium, float>(planes, planes + pairs_of_a, c, real, card);
  } else if (card.is_filled_by(real, Small::height, Small::width)) {
    launch_warpgroups<Small, float>(planes, planes + pairs_of_a, c, real, card);
  } else {
    launch_warpgroups<Tiny, float>(planes, planes + pairs_of_a, c, real, card);
  }
  portable_product(a, b, c, shape, unfit, calls);
  return true;
}

}  // namespace house
