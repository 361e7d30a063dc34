// A matrix product with no library: a block makes 64 by 64 elements of c, and each of its threads 4 by 4.
#pragma once

#include <cstddef>
#include <type_traits>

namespace reference {

inline constexpr unsigned side = 64;
inline constexpr unsigned depth = 16;

// An fp8 b is n by k.
template <class T, class Out>
__global__ void __launch_bounds__(256)
    product_kernel(const T* a, const T* b, Out* c, std::size_t m, std::size_t n, std::size_t k) {
  using Sum = std::conditional_t<sizeof(T) <= 2, float, T>;
  __shared__ double storage[2 * depth * side * sizeof(Sum) / sizeof(double)] __attribute__((aligned(16)));
  auto* rows = reinterpret_cast<Sum(*)[side]>(storage);
  auto* columns = rows + depth;
  const std::size_t across = (n + side - 1) / side;
  const std::size_t top = blockIdx.x / across * side;
  const std::size_t left = blockIdx.x % across * side;
  const unsigned y = threadIdx.x / 16;
  const unsigned x = threadIdx.x % 16;
  Sum sums[4][4] = {};
  for (std::size_t first = 0; first < k; first += depth) {
    for (unsigned i = 0; i < side; i += 16) {
      rows[x][y + i] =
          top + y + i < m && first + x < k ? static_cast<Sum>(a[(top + y + i) * k + first + x]) : Sum{};
      const std::size_t in_b = sizeof(T) == 1 ? (left + x + i) * k + first + y : (first + y) * n + left + x + i;
      columns[y][x + i] = first + y < k && left + x + i < n ? static_cast<Sum>(b[in_b]) : Sum{};
    }
    __syncthreads();
    for (unsigned d = 0; d < depth; ++d) {
#pragma unroll
      for (unsigned i = 0; i < 16; ++i) sums[i / 4][i % 4] += rows[d][y + i / 4 * 16] * columns[d][x + i % 4 * 16];
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned i = 0; i < 16; ++i) {
    const std::size_t row = top + y + i / 4 * 16;
    const std::size_t column = left + x + i % 4 * 16;
    if (row < m && column < n) c[row * n + column] = static_cast<Out>(sums[i / 4][i % 4]);
  }
}

template <class T, class Out>
void tiled_product(const T* a, const T* b, Out* c, int m, int n, int k) {
  const auto size = [](int count) { return static_cast<std::size_t>(count); };
  const auto blocks = static_cast<unsigned>((size(m) + side - 1) / side * ((size(n) + side - 1) / side));
  product_kernel<<<blocks, 256>>>(a, b, c, size(m), size(n), size(k));
}

}  // namespace reference
