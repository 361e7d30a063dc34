// GEMM in 8 or 16 bits for products whose tiles all run at once. Most last a few microseconds, so that starting and
// ending a kernel is most of the time. Each block has one tile, the code is short since even that comes from
// memory, and c is stored without the copy engine, whose first use waits for its tensor map.
#pragma once

#include "copies.cuh"
#include "one_tile.cuh"
#include "unaligned.cuh"

namespace house {

// A tile is 64 rows by kWidth. With one loader, the copy engine fills all but the first kEarly stages.
template <int kWidth, int kStages, int kLoaders, int kEarly = 0>
struct SmallTiling {
  static constexpr int height = 64, width = kWidth, stages = kStages, loaders = kLoaders, early = kEarly;
  static constexpr bool uses_copy_engine = loaders == 1;
  static constexpr int threads = 128 + 32 * tiles(loaders, 32);
  static constexpr int stage = 128 * (height + width);         // bytes
  static constexpr int shared = stages * stage + 16 * stages;  // with barriers
};

using Shortest = SmallTiling<32, 8, 256>;
using Short = SmallTiling<128, 6, 1, 2>;
using Flat = SmallTiling<64, 8, 1>;  // one row of tiles, which streams b; more loads under way only slow it

template <bool kMaps>
struct SmallOperands {
  Matrices matrices;
};

template <>
struct SmallOperands<true> {
  CUtensorMap a, b;
  Matrices matrices;
};

// The copy engine is slow to write zeros, so a box of a has no more rows than a has. What the rest of the stage
// holds reaches only rows of c that are not stored.
__host__ __device__ constexpr int rows_in_box(Shape shape) { return shape.m < 64 ? shape.m : 64; }

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace hopper {

template <class T, class Tile>
__device__ void load_by_threads(const Matrices& matrices, Stages<Tile> stages, int2 corner, int steps) {
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    stages.wait_until_free(step);
    copy_stage<T, Tile, Tile::loaders>(threadIdx.x - 128, stages.a(step), matrices, corner, 64 * step);
    arrive_after_copies(stages.filled(step));
  }
  wait_for_copies();
}

template <class T, class Tile>
__device__ void load_by_copy_engine(const SmallOperands<true>& operands, Stages<Tile> stages, int2 corner,
                                    int steps) {
#pragma unroll
  for (int step = 0; step < Tile::early; ++step) expect_bytes(stages.filled(step), 0);
#pragma unroll 1
  for (int step = Tile::early; step < steps; ++step) {
    const unsigned filled = stages.filled(step);
    stages.wait_until_free(step);
    expect_bytes(filled, 128 * (rows_in_box(operands.matrices.shape) + Tile::width));
    load_box<1>(stages.a(step), operands.a, 64 * step, corner.y, 0, filled);
#pragma unroll
    for (int column = 0; column < Tile::width; column += 64)
      load_box_of_b<T, 1>(stages.b(step) + 128 * column, operands.b, corner.x + column, 64 * step, 0, filled);
  }
}

template <class T, class Tile>
__device__ void multiply_stages(float (&totals)[Tile::width / 2], Stages<Tile> stages, int steps) {
  const auto release = [&](int step) {
    if (threadIdx.x == 0 && step + Tile::stages < steps) arrive(stages.emptied(step), 0);
  };
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    stages.wait_until_filled(step);
    if constexpr (!Tile::uses_copy_engine) publish_shared_memory();
    if constexpr (is_fp8<T>) {  // see promoted.cuh
      float sums[Tile::width / 2];
      start_products<T>(sums, stages.a(step), stages.b(step), 0);
      wait_for_products<0>();
      settle(sums);
      release(step);
      add_to(totals, sums);
    } else {
      start_products<T>(totals, stages.a(step), stages.b(step), step);
      wait_for_products<1>();
      if (step > 0) release(step - 1);
    }
  }
  wait_for_products<0>();
  settle(totals);
}

// Each warp turns its 16 rows into vectors of 16 bytes in shared memory that the products no longer need.
template <class T, int kSums>
__device__ void store_sums(const float (&sums)[kSums], unsigned free, const Matrices& matrices, int2 corner) {
  constexpr int vectors = kSums / 4;  // in a row
  constexpr int pitch = 16 * (vectors + 1);
  const unsigned lane = threadIdx.x % 32;
  const unsigned first = threadIdx.x / 32 * 16;
#pragma unroll
  for (int i = 0; i < vectors / 2; ++i) {
    const float* eight = sums + 8 * i;
    const unsigned pairs[] = {narrowed<T>(eight), narrowed<T>(eight + 2), narrowed<T>(eight + 4),
                              narrowed<T>(eight + 6)};
    store_matrices(free + (first + lane % 16) * pitch + (2 * i + lane / 16) * 16, pairs);
  }
  __syncwarp();
  store_rows<32, 16, 2 * kSums>(lane, free + first * pitch, matrices, corner.y + first, corner.x);
}

}  // namespace hopper
#endif

// The first warpgroup multiplies, and the other threads load.
template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    small_kernel([[maybe_unused]] const __grid_constant__ SmallOperands<Tile::uses_copy_engine> operands) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using namespace hopper;
  const Stages<Tile> stages{shared_base()};
  const Matrices& matrices = operands.matrices;
  const int2 corner = make_int2(blockIdx.y * Tile::width, blockIdx.x * Tile::height);
  const int steps = tiles(matrices.shape.k, 64);
  const bool multiplies = warp_number() < 4;
  if constexpr (Tile::uses_copy_engine) {
    if (threadIdx.x / 2 == 64) prefetch_map(&operands.a + threadIdx.x % 2);
  }
  if constexpr (Tile::early > 0) {
    if (multiplies) copy_early_stages<T, Tile>(stages.base, matrices, corner);
  }
  if (const unsigned stage = threadIdx.x - 128; stage < Tile::stages) {
    init_barrier(stages.filled(stage), Tile::loaders);
    init_barrier(stages.emptied(stage), 1);
    if constexpr (Tile::uses_copy_engine) publish_barriers();
  }

  if (!multiplies) {
    if constexpr (Tile::uses_copy_engine) {
      arrive_without_waiting<Tile::threads>();
      if (is_elected()) load_by_copy_engine<T>(operands, stages, corner, steps);
    } else {
      sync_block<Tile::threads>();
      load_by_threads<T>(matrices, stages, corner, steps);
    }
    return;
  }
  sync_block<Tile::threads>();
  float totals[Tile::width / 2] = {};
  if constexpr (Tile::early > 0) wait_for_early_stages<Tile>();
  multiply_stages<T>(totals, stages, steps);
  sync_warpgroups<1>();
  store_sums<T>(totals, stages.base, matrices, corner);
#endif
}

template <class Tile, class T>
void launch_small(const Matrices& matrices) {
  const auto [m, n, k] = matrices.shape;
  const Launch how{dim3(tiles(m, Tile::height), tiles(n, Tile::width)), Tile::threads, Tile::shared};
  if constexpr (Tile::uses_copy_engine) {
    launch(small_kernel<T, Tile>, how,
           {map_of(matrices.a, 1, m, k, k, rows_in_box(matrices.shape)),
            is_fp8<T> ? map_of(matrices.b, 1, n, k, k, 64) : map_of(matrices.b, 1, k, n, n, 64), matrices});
  } else {
    launch(small_kernel<T, Tile>, how, {matrices});
  }
}

// False, with nothing done, unless all tiles run at once. Rows must be a multiple of 16 bytes.
template <class T>
bool small_product(const T* a, const T* b, void* c, Shape shape, const Card& card) {
  const Matrices matrices = matrices_of<T>(a, b, c, shape);
  const auto fits = [&](int width) {
    return 1LL * tiles(shape.m, 64) * tiles(shape.n, width) <= card.multiprocessors;
  };
  if (fits(Shortest::width)) {
    launch_small<Shortest, T>(matrices);
    return true;
  }
  if (shape.m <= Flat::height) {
    if (!fits(Flat::width)) return false;
    launch_small<Flat, T>(matrices);
    return true;
  }
  if (!fits(Short::width) || !card.is_filled_by(shape, Short::height, Short::width)) return false;
  if constexpr (!is_fp8<T>) {
    if (shape.n % 16 != 0 || shape.k % 16 != 0) {
      unaligned_product<T>(matrices);
      return true;
    }
  }
  launch_small<Short, T>(matrices);
  return true;
}

}  // namespace house
