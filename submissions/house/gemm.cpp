// The house GEMM on the CPU. Each level of memory holds one piece for as long as it is useful:
//
//   registers   a tile of c, kRows by kVectors vectors
//   L1          a strip of a, kRows by DEPTH
//   L2          a block of b, DEPTH by WIDTH, copied into the order in which the tiles read it
//
// The copies also widen f16 and bf16 to float, and make a complex product a real one of twice the width and depth,
// in which each element of b is a 2 by 2 rotation. Threads share nothing, so they never wait for each other.
#ifndef DEPTH
#define DEPTH 256
#endif
#ifndef WIDTH
#define WIDTH 1024  // bytes; the block then takes half of a small L2, and leaves the rest to a and c
#endif
#ifndef HEIGHT
#define HEIGHT 1024  // the most rows of a task; the more, the less the copying of b counts
#endif

#include <omp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <opjudge/types.hpp>
#include <type_traits>
#include <vector>

#include "cpu/vectors.hpp"

namespace house {

// As many sums as leave registers for a row of b and an element of a: 12 of 16, or 24 of 32.
constexpr std::size_t kRows = 6;
constexpr std::size_t kVectors = kVectorBytes == 64 ? 4 : 2;

// c = strip * panel, or with `add`, c += that.
template <class Real>
[[gnu::noinline]] void multiply_tile(const Real* strip, const Real* panel, std::size_t depth, Real* c,
                                     std::size_t pitch, bool add) {
  constexpr std::size_t lanes = kVectorBytes / sizeof(Real);
  for (std::size_t row = 0; row < kRows; ++row) {
    for (std::size_t v = 0; v < kVectors; ++v) __builtin_prefetch(c + row * pitch + v * lanes, 1);
  }
  Vector<Real> sums[kRows * kVectors] = {};
#pragma GCC unroll 4
  for (std::size_t d = 0; d < depth; ++d) {
#pragma GCC unroll 24
    for (std::size_t i = 0; i < kRows * kVectors; ++i)
      sums[i] += strip[i / kVectors * DEPTH + d] * load(panel + (d * kVectors + i % kVectors) * lanes);
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kVectors; ++i) {
    Real* place = c + i / kVectors * pitch + i % kVectors * lanes;
    store(place, add ? sums[i] + load(place) : sums[i]);
  }
}

// A product of reals. With kRotations, b is complex and has half as many rows as k says.
template <class Stored, bool kRotations>
struct Product {
  using Real = std::conditional_t<sizeof(Stored) == 8, double, float>;
  static constexpr std::size_t kColumns = kVectors * kVectorBytes / sizeof(Real);
  static constexpr std::size_t kWidth = WIDTH / sizeof(Real);

  // One thread's, kept between calls so that its pages are touched only once.
  struct alignas(64) Desk {
    Real strip[kRows * DEPTH];
    Real block[DEPTH * kWidth];
    std::vector<Real> wide;  // the sums of a 16-bit c
  };

  struct Task {
    std::size_t top, height, left, width;
  };

  void compute(std::vector<Desk>& desks) const {
    const auto threads = static_cast<std::size_t>(omp_get_max_threads());
    desks.resize(std::max(desks.size(), threads));
    const auto parts = [](std::size_t size, std::size_t part) { return (size - 1) / part + 1; };
    const std::size_t across = parts(n, kWidth);
    const std::size_t height = kRows * parts(parts(m, kRows), std::max(parts(m, HEIGHT), parts(threads, across)));
    const std::size_t tasks = across * parts(m, height);
#pragma omp parallel for schedule(dynamic) if (m * n * k > 1 << 20)
    for (std::size_t task = 0; task < tasks; ++task) {
      const std::size_t top = task / across * height;
      const std::size_t left = task % across * kWidth;
      work({top, std::min(height, m - top), left, std::min(kWidth, n - left)},
           desks[static_cast<std::size_t>(omp_get_thread_num())]);
    }
  }

  void work(Task task, Desk& desk) const {
    Stored* corner = c + task.top * n + task.left;
    if constexpr (std::is_same_v<Stored, Real>) {
      sum_into(corner, n, task, desk);
    } else {
      desk.wide.resize(task.height * kWidth);
      sum_into(desk.wide.data(), kWidth, task, desk);
      for (std::size_t row = 0; row < task.height; ++row)
        convert(desk.wide.data() + row * kWidth, task.width, corner + row * n);
    }
  }

  void sum_into(Real* sums, std::size_t pitch, Task task, Desk& desk) const {
    for (std::size_t start = 0; start < k; start += DEPTH) {
      const std::size_t depth = std::min<std::size_t>(DEPTH, k - start);
      copy_block(start, depth, task, desk.block);
      for (std::size_t row = 0; row < task.height; row += kRows) {
        const std::size_t rows = std::min(kRows, task.height - row);
        const Stored* of_a = a + (task.top + row) * k + start;
        for (std::size_t i = 0; i < rows; ++i) convert(of_a + i * k, depth, desk.strip + i * DEPTH);
        for (std::size_t column = 0; column < task.width; column += kColumns) {
          // The next strip arrives while this one is multiplied, a row for each tile.
          if (const std::size_t next = kRows + column / kColumns; next < 2 * kRows && row + next < task.height) {
            for (std::size_t i = 0; i < depth; i += 64 / sizeof(Stored))
              __builtin_prefetch(of_a + next * k + i, 0, 2);
          }
          const Real* panel = desk.block + column * DEPTH;
          Real* tile = sums + row * pitch + column;
          const std::size_t columns = std::min(kColumns, task.width - column);
          if (rows == kRows && columns == kColumns) {
            multiply_tile(desk.strip, panel, depth, tile, pitch, start > 0);
            continue;
          }
          Real edge[kRows][kColumns];  // what lies beyond c is computed from stale numbers, and dropped
          multiply_tile(desk.strip, panel, depth, edge[0], kColumns, false);
          for (std::size_t i = 0; i < rows; ++i) {
            for (std::size_t j = 0; j < columns; ++j)
              tile[i * pitch + j] = edge[i][j] + (start > 0 ? tile[i * pitch + j] : 0);
          }
        }
      }
    }
  }

  // Each row of a complex b counts as two: (re, im) and then (-im, re).
  void copy_block(std::size_t start, std::size_t depth, Task task, Real* block) const {
    constexpr std::size_t parts = kRotations ? 2 : 1;
    for (std::size_t d = 0; d < depth; d += parts) {
      const Stored* row = b + (start + d) / parts * n + task.left;
      for (std::size_t column = 0; column < task.width; column += kColumns) {
        if (start + d + 4 * parts < k) __builtin_prefetch(row + 4 * n + column);
        Real* to = block + column * DEPTH + d * kColumns;
        column + kColumns <= task.width ? convert(row + column, kColumns, to)
                                        : convert(row + column, task.width - column, to);
        if constexpr (kRotations) {
          for (std::size_t j = 0; j < kColumns; j += 2) to[kColumns + j] = -to[j + 1], to[kColumns + j + 1] = to[j];
        }
      }
    }
  }

  template <class From, class To>
  static void convert(const From* from, std::size_t count, To* to) {
    std::size_t i = 0;
#ifdef __F16C__  // the compiler would convert one at a time
    if constexpr (std::is_same_v<From, opjudge::f16>) {
      for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
    } else if constexpr (std::is_same_v<To, opjudge::f16>) {
      for (; i + 8 <= count; i += 8)
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
    }
#endif
#pragma omp simd
    for (std::size_t j = i; j < count; ++j) to[j] = static_cast<To>(from[j]);
  }

  const Stored *a, *b;
  Stored* c;
  std::size_t m, n, k;
};

template <class T>
struct ProductOf : std::type_identity<Product<T, false>> {};
template <class T>
struct ProductOf<std::complex<T>> : std::type_identity<Product<T, true>> {};

}  // namespace house

template <class T>
class GemmAlgorithm {
 public:
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    using Stored = std::remove_pointer_t<decltype(Product::c)>;
    const auto reals = [](int size) {
      return static_cast<std::size_t>(size) * (std::is_same_v<T, Stored> ? 1 : 2);
    };
    Product{reinterpret_cast<const Stored*>(a),
            reinterpret_cast<const Stored*>(b),
            reinterpret_cast<Stored*>(c),
            static_cast<std::size_t>(m),
            reals(n),
            reals(k)}
        .compute(desks_);
  }

 private:
  using Product = typename house::ProductOf<T>::type;

  std::vector<typename Product::Desk> desks_;
};

// In the variant fp8, b is n by k. Every fp8 number is a bf16 one, so it is that product after a copy.
template <class Fp8>
  requires(sizeof(Fp8) == 1)
class GemmAlgorithm<Fp8> {
 public:
  GemmAlgorithm() {
    for (std::size_t code = 0; code < widened_.size(); ++code)
      widened_[code] = opjudge::bf16(static_cast<float>(std::bit_cast<Fp8>(static_cast<std::uint8_t>(code))));
  }

  void gemm(const Fp8* a, const Fp8* b, opjudge::bf16* c, int m, int n, int k) {
    const auto columns = static_cast<std::size_t>(n);
    const auto depth = static_cast<std::size_t>(k);
    a_.resize(static_cast<std::size_t>(m) * depth);
    b_.resize(depth * columns);
    const auto widen = [this](Fp8 number) { return widened_[std::bit_cast<std::uint8_t>(number)]; };
    std::transform(a, a + a_.size(), a_.begin(), widen);
    constexpr std::size_t band = 32;  // columns, which fill a cache line of the copy
#pragma omp parallel for if (b_.size() > 1 << 16)
    for (std::size_t left = 0; left < columns; left += band) {
      for (std::size_t d = 0; d < depth; ++d) {
        for (std::size_t column = left; column < std::min(left + band, columns); ++column)
          b_[d * columns + column] = widen(b[column * depth + d]);
      }
    }
    product_.gemm(a_.data(), b_.data(), c, m, n, k);
  }

 private:
  std::array<opjudge::bf16, 256> widened_;
  std::vector<opjudge::bf16> a_, b_;
  GemmAlgorithm<opjudge::bf16> product_;
};
