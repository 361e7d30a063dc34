// f64 GEMM on Hopper's f64 matrix instruction, with asynchronous copies into a ring of stages.
#pragma once

#include "common.cuh"

namespace house {

// kDown by kAcross warps share a tile, and each has kTall by kWide instructions of 16 by 8. The paddings put the 16
// doubles that half a warp reads in 16 banks.
template <bool kComplex, int kTall, int kWide, int kDown, int kAcross, int kDepth, int kStages = 4>
struct DoubleTiling {
  static constexpr int tall = kTall, wide = kWide, across = kAcross, threads = 32 * kDown * across;
  static constexpr int height = 16 * tall * kDown, width = 8 * wide * across, depth = kDepth, stages = kStages;
  static constexpr int pitch_of_a = depth + 4;
  static constexpr int pitch_of_b = width + 4;
  static constexpr int parts = kComplex ? 2 : 1;
  static constexpr int stage = height * pitch_of_a + depth / parts * pitch_of_b;  // doubles
};

#if __CUDA_ARCH__ == 900
// Queues the copy of kRows by kColumns from (top, left), two doubles a thread at a time, with zeros beyond the
// matrix.
template <int kThreads, int kRows, int kColumns>
__device__ void copy_tile(double* to, const double* matrix, int rows, int columns, int top, int left) {
  constexpr int rows_at_once = 2 * kThreads / kColumns;
  static_assert(kRows % rows_at_once == 0);
  const int row = threadIdx.x / (kColumns / 2);
  const int column = threadIdx.x % (kColumns / 2) * 2;
  const int rows_left = left + column < columns ? rows - top - row : 0;
  const double* from = matrix + std::size_t{1} * (top + row) * columns + left + column;
  const auto place = static_cast<unsigned>(__cvta_generic_to_shared(to + row * (kColumns + 4) + column));
#pragma unroll
  for (int i = 0; i < kRows; i += rows_at_once, from += std::size_t{1} * rows_at_once * columns) {
    asm volatile(
        "{ .reg .pred outside; setp.ge.s32 outside, %2, %3; cp.async.cg.shared.global [%0], [%1], 16, outside; }" ::
            "r"(place + i * (kColumns + 4) * 8),
        "l"(from), "r"(i), "r"(rows_left)
        : "memory");
  }
}

__device__ inline void add_product(double (&d)[4], const double (&x)[4], const double (&y)[2]) {
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(x[0]), "d"(x[1]), "d"(x[2]), "d"(x[3]), "d"(y[0]), "d"(y[1]));
}
#endif

template <class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    double_kernel([[maybe_unused]] const double* a, [[maybe_unused]] const double* b, [[maybe_unused]] double* c,
                  [[maybe_unused]] Shape shape) {
#if __CUDA_ARCH__ == 900
  extern __shared__ double ring[];
  constexpr int tall = Tile::tall;
  constexpr int wide = Tile::wide;
  const int2 place = place_of_tile(blockIdx.x, tiles(shape.m, Tile::height), tiles(shape.n, Tile::width));
  const int row = threadIdx.x / 32 / Tile::across * 16 * tall + threadIdx.x % 32 / 4;
  const int first_column = threadIdx.x / 32 % Tile::across * 8 * wide;
  const int lane = threadIdx.x % 4;
  // A complex b is copied as it is, and becomes its rotations as it is read.
  const int turned = Tile::parts == 2 ? lane % 2 : 0;
  const int column_of_b = first_column + (threadIdx.x % 32 / 4 ^ turned);
  const int sign_of_b = (turned & column_of_b) << 31;
  const int steps = tiles(shape.k, Tile::depth);
  const auto fetch = [&](int step) {
    double* stage = ring + step % Tile::stages * Tile::stage;
    if (step < steps) {
      copy_tile<Tile::threads, Tile::height, Tile::depth>(stage, a, shape.m, shape.k, place.y * Tile::height,
                                                          step * Tile::depth);
      copy_tile<Tile::threads, Tile::depth / Tile::parts, Tile::width>(
          stage + Tile::height * Tile::pitch_of_a, b, shape.k / Tile::parts, shape.n,
          step * Tile::depth / Tile::parts, place.x * Tile::width);
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
  };

  // Two sets of operands: one is read from shared memory while the other is multiplied.
  double x[2][tall][4];
  double y[2][wide][2];
  const auto read = [&](int step, int slice) {
    const double* stage = ring + step % Tile::stages * Tile::stage;
    const double* of_a = stage + row * Tile::pitch_of_a + slice * 8 + lane;
    const double* of_b =
        stage + Tile::height * Tile::pitch_of_a + (slice * 8 + lane) / Tile::parts * Tile::pitch_of_b + column_of_b;
#pragma unroll
    for (int i = 0; i < 2 * wide; ++i) {
      const double value = of_b[i / wide * 4 / Tile::parts * Tile::pitch_of_b + i % wide * 8];
      y[slice % 2][i % wide][i / wide] = __hiloint2double(__double2hiint(value) ^ sign_of_b, __double2loint(value));
    }
#pragma unroll
    for (int i = 0; i < 4 * tall; ++i)
      x[slice % 2][i % tall][i / tall] =
          of_a[(i % tall * 16 + i / tall % 2 * 8) * Tile::pitch_of_a + i / tall / 2 * 4];
  };
  const auto wait_for_stage = [] {
    asm volatile("cp.async.wait_group %0;" ::"n"(Tile::stages - 2) : "memory");
    __syncthreads();
  };

  constexpr int slices = Tile::depth / 8;
  static_assert(slices % 2 == 0);
  double sums[tall][wide][4] = {};
  for (int step = 0; step < Tile::stages - 1; ++step) fetch(step);
  wait_for_stage();
  read(0, 0);
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int slice = 0; slice < slices; ++slice) {
      if (slice == slices - 1) wait_for_stage();
      read(step + (slice + 1) / slices, (slice + 1) % slices);
#pragma unroll
      for (int i = 0; i < tall * wide; ++i) {
        add_product(sums[i / wide][i % wide], x[slice % 2][i / wide], y[slice % 2][i % wide]);
        if (slice == 0 && i == 3) fetch(step + Tile::stages - 1);  // while the matrix units are busy
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 2 * tall * wide; ++i) {
    const int y = place.y * Tile::height + row + i / (2 * wide) * 16 + i % 2 * 8;
    const int x = place.x * Tile::width + first_column + i / 2 % wide * 8 + 2 * lane;
    const double* pair = sums[i / (2 * wide)][i / 2 % wide] + i % 2 * 2;
    if (y < shape.m && x < shape.n)
      *reinterpret_cast<double2*>(c + std::size_t{1} * y * shape.n + x) = {pair[0], pair[1]};
  }
#endif
}

template <class Tile>
void launch_doubles(const double* a, const double* b, double* c, Shape shape) {
  constexpr int bytes = Tile::stages * Tile::stage * sizeof(double);
  launch(double_kernel<Tile>,
         {dim3(tiles(shape.m, Tile::height) * tiles(shape.n, Tile::width)), Tile::threads, bytes}, a, b, c, shape);
}

// False, with nothing done, where a row is not a multiple of 16 bytes.
template <class T>
bool double_product(const T* a, const T* b, T* c, Shape shape, const Card& card) {
  constexpr int parts = is_complex<T> ? 2 : 1;
  if (std::max(shape.n, shape.k) >= 1 << 29 || parts * (shape.n | shape.k) % 2 != 0) return false;
  const Shape real{shape.m, parts * shape.n, parts * shape.k};
  // The largest tiles that fill the card. With few of them, deeper stages wait for memory less often.
  auto start = launch_doubles<DoubleTiling<parts == 2, 2, 2, 2, 2, 32>>;
  if (card.is_filled_by(real, 64, 64)) start = launch_doubles<DoubleTiling<parts == 2, 2, 2, 2, 4, 32>>;
  if (card.is_filled_by(real, 128, 64)) start = launch_doubles<DoubleTiling<parts == 2, 2, 4, 4, 2, 32>>;
  if (card.is_filled_by(real, 128, 128)) start = launch_doubles<DoubleTiling<parts == 2, 4, 4, 2, 4, 16>>;
  start(reinterpret_cast<const double*>(a), reinterpret_cast<const double*>(b), reinterpret_cast<double*>(c), real);
  return true;
}

}  // namespace house
