// GEMM for any card, type and shape: a block makes 64 by 64 elements of c, and each of its threads 4 by 4.
#pragma once

#include "common.cuh"

namespace house {

// With a `wanted`, it does nothing unless that word equals `call`.
template <class T, class Out>
__global__ void __launch_bounds__(256)
    portable_kernel(const T* a, const T* b, Out* c, Shape shape, const unsigned* wanted, unsigned call) {
  if (wanted != nullptr) wait_for_earlier_kernel();
  if (wanted != nullptr && *wanted != call) return;
  using Sum = std::conditional_t<sizeof(T) <= 2, float, T>;
  __shared__ double2 storage[2 * 16 * 65 * sizeof(Sum) / sizeof(double2)];
  auto* of_a =
      reinterpret_cast<Sum(*)[65]>(storage);  // transposed; the odd width spreads its columns over the banks
  auto* of_b = of_a + 16;
  const std::size_t m = shape.m;
  const std::size_t n = shape.n;
  const std::size_t k = shape.k;
  const int2 place = place_of_tile(static_cast<int>(blockIdx.x), tiles(shape.m, 64), tiles(shape.n, 64));
  const unsigned y = threadIdx.x / 16;
  const unsigned x = threadIdx.x % 16;
  const std::size_t row = 64U * place.y + y;
  const std::size_t column = 64U * place.x + x;
  Sum sums[4][4] = {};
  for (std::size_t depth = 0; depth < k; depth += 16) {
    for (unsigned i = 0; i < 64; i += 16) {
      of_a[x][y + i] = row + i < m && depth + x < k ? Sum(a[(row + i) * k + depth + x]) : Sum{};
      if constexpr (is_fp8<T>) {
        const std::size_t line = 64U * place.x + y + i;
        of_b[x][y + i] = line < n && depth + x < k ? Sum(b[line * k + depth + x]) : Sum{};
      } else {
        of_b[y][x + i] = depth + y < k && column + i < n ? Sum(b[(depth + y) * n + column + i]) : Sum{};
      }
    }
    __syncthreads();
    for (int d = 0; d < 16; ++d) {
#pragma unroll
      for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] += of_a[d][y + i / 4 * 16] * of_b[d][x + i % 4 * 16];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (row + i / 4 * 16 < m && column + i % 4 * 16 < n)
      c[(row + i / 4 * 16) * n + column + i % 4 * 16] = Out(sums[i / 4][i % 4]);
  }
}

template <class T, class Out>
void portable_product(const T* a, const T* b, Out* c, Shape shape, const unsigned* wanted = nullptr,
                      unsigned call = 0) {
  launch(portable_kernel<T, Out>,
         {.blocks = tiles(shape.m, 64) * tiles(shape.n, 64),
          .threads = 256,
          .overlapping = wanted != nullptr && is_short(shape)},
         a, b, c, shape, wanted, call);
}

}  // namespace house
