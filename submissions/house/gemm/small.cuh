// GEMM in 16 bits for products that last a few microseconds, where starting and ending a kernel is most of the
// time. Each block has one tile, the code is short since even that comes from memory, and c is stored without the
// copy engine, whose first use waits for its tensor map.
#pragma once

#include "hopper.cuh"

namespace house {

// A tile is 64 rows by kWidth. A cluster's blocks lie one above the other and load b together.
template <int kWidth, int kStages, int kCluster, int kLoaders>
struct SmallTiling {
  static constexpr int width = kWidth, stages = kStages, cluster = kCluster, loaders = kLoaders;
  static constexpr bool uses_copy_engine = loaders == 1;
  static constexpr int threads = 128 + 32 * tiles(loaders, 32);
  static constexpr int box = 64 * 64 * 2;  // bytes
  static constexpr int stage = box + 128 * width;
  static constexpr int shared = stages * stage + 16 * stages + 1024;  // with barriers and slack
};

// Threads that copy start sooner than the copy engine does, and move less.
using Shortest = SmallTiling<32, 8, 1, 256>;
using Short = SmallTiling<128, 6, 1, 1>;
using Unaligned = SmallTiling<128, 6, 2, 1>;  // rows that straddle cache lines cost twice as much to load

template <class T, bool kMaps>
struct SmallOperands {
  const T *a, *b;
  T* c;
  Shape shape;
};

template <class T>
struct SmallOperands<T, true> {
  CUtensorMap a, b;
  T* c;
  Shape shape;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace hopper {

// Queues the copy of 64 rows from (top, left), swizzled as the copy engine would, with zeros beyond the matrix.
template <int kThreads, int kColumns, class T>
__device__ void copy_box(unsigned to, const T* matrix, int rows, int columns, int top, int left) {
  static_assert(kColumns == 32 || kColumns == 64);
  constexpr int rows_at_once = 8 * kThreads / kColumns;
  const int row = (threadIdx.x - 128) / (kColumns / 8);
  const int piece = threadIdx.x % (kColumns / 8);
  const int rows_left = left + 8 * piece < columns ? rows - top - row : 0;
  const T* from = matrix + std::size_t{1} * (top + row) * columns + left + 8 * piece;
  const unsigned place = to + row * 2 * kColumns + (piece ^ row % 8 * kColumns / 64) * 16;
#pragma unroll
  for (int i = 0; i < 64; i += rows_at_once, from += std::size_t{1} * rows_at_once * columns) {
    asm volatile(
        "{ .reg .pred outside; setp.ge.s32 outside, %2, %3; cp.async.cg.shared.global.L2::128B [%0], [%1], 16, "
        "outside; }" ::"r"(place + i * 2 * kColumns),
        "l"(from), "r"(i), "r"(rows_left)
        : "memory");
  }
}

template <class Tile, class Operands>
__device__ void load_stage(const Operands& operands, unsigned to, int3 at, unsigned filled) {
  const auto [left, top, depth] = at;
  if constexpr (Tile::uses_copy_engine) {
    expect_bytes(filled, Tile::stage);
    load_box<1>(to, operands.a, depth, top, 0, filled);
    for (int box = blockIdx.x % Tile::cluster; box < Tile::width / 64; box += Tile::cluster)
      load_box<Tile::cluster>(to + (1 + box) * Tile::box, operands.b, left + 64 * box, depth, 0, filled);
  } else {
    const Shape shape = operands.shape;
    copy_box<Tile::loaders, 64>(to, operands.a, shape.m, shape.k, top, depth);
    copy_box<Tile::loaders, Tile::width>(to + Tile::box, operands.b, shape.k, shape.n, depth, left);
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(filled) : "memory");
  }
}

// Each warp turns its 16 rows into vectors of 16 bytes in shared memory that the products no longer need.
template <class T, int kSums>
__device__ void store_sums(const float (&sums)[kSums], unsigned free, T* c, Shape shape, int top, int left) {
  constexpr int vectors = kSums / 4;  // in a row
  constexpr int pitch = 16 * (vectors + 1);
  const int lane = threadIdx.x % 32;
  const unsigned own = free + threadIdx.x / 32 * 16 * pitch;
#pragma unroll
  for (int i = 0; i < vectors / 2; ++i) {
    const float* eight = sums + 8 * i;
    const unsigned pairs[] = {narrowed<T>(eight), narrowed<T>(eight + 2), narrowed<T>(eight + 4),
                              narrowed<T>(eight + 6)};
    store_matrices(own + lane % 16 * pitch + (2 * i + lane / 16) * 16, pairs);
  }
  __syncwarp();
  const int row = top + threadIdx.x / 32 * 16 + lane / vectors;
  const int column = left + lane % vectors * 8;
#pragma unroll
  for (int i = 0; i < 16; i += 32 / vectors) {
    uint4 vector;
    asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
                 : "r"(own + (i + lane / vectors) * pitch + lane % vectors * 16)
                 : "memory");
    if (row + i < shape.m && column < shape.n)
      *reinterpret_cast<uint4*>(c + std::size_t{1} * (row + i) * shape.n + column) = vector;
  }
}

}  // namespace hopper
#endif

// The first warpgroup multiplies, and the other threads load. A stage is given back only if it will be filled
// again, so no block signals one that has ended.
template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    small_kernel([[maybe_unused]] const __grid_constant__ SmallOperands<T, Tile::uses_copy_engine> operands) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using namespace hopper;
  extern __shared__ char memory[];
  const unsigned base = (static_cast<unsigned>(__cvta_generic_to_shared(memory)) + 1023) / 1024 * 1024;
  const auto stage_of = [&](unsigned step) { return base + step % Tile::stages * Tile::stage; };
  const auto filled = [&](unsigned step) { return base + Tile::stages * Tile::stage + step % Tile::stages * 16; };
  const auto emptied = [&](unsigned step) { return filled(step) + 8; };
  const int top = blockIdx.x * 64;
  const int left = blockIdx.y * Tile::width;
  const int steps = tiles(operands.shape.k, 64);
  if (Tile::uses_copy_engine && threadIdx.x / 2 == 64) prefetch_map(&operands.a + threadIdx.x % 2);
  if (threadIdx.x < Tile::stages) {
    init_barrier(filled(threadIdx.x), Tile::loaders);
    init_barrier(emptied(threadIdx.x), Tile::cluster);
    if constexpr (Tile::uses_copy_engine) publish_barriers();
  }
  Tile::cluster > 1 ? sync_cluster() : __syncthreads();

  if (__shfl_sync(~0U, threadIdx.x / 128, 0) > 0) {
    if (threadIdx.x >= 128 + Tile::loaders) return;
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      if (step >= Tile::stages) wait(emptied(step), (step / Tile::stages - 1) % 2);
      load_stage<Tile>(operands, stage_of(step), {left, top, 64 * step}, filled(step));
    }
    if constexpr (!Tile::uses_copy_engine) asm volatile("cp.async.wait_all;" ::: "memory");
    return;
  }
  float sums[Tile::width / 2];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    wait(filled(step), step / Tile::stages % 2);
    if constexpr (!Tile::uses_copy_engine) publish_shared_memory();
    start_products<T>(sums, stage_of(step), stage_of(step) + Tile::box, step);
    wait_for_products<1>();
    if (step > 0 && step - 1 + Tile::stages < steps && threadIdx.x < Tile::cluster)
      arrive(emptied(step - 1), threadIdx.x);
  }
  wait_for_products<0>();
  settle(sums);
  sync_warpgroup(0);
  store_sums(sums, base, operands.c, operands.shape, top, left);
#endif
}

template <class Tile, class T>
void launch_small(const T* a, const T* b, T* c, Shape shape) {
  const dim3 blocks(tiles(shape.m, 64 * Tile::cluster) * Tile::cluster, tiles(shape.n, Tile::width));
  const Launch how{blocks, Tile::threads, Tile::shared, Tile::cluster};
  if constexpr (Tile::uses_copy_engine) {
    launch(small_kernel<T, Tile>, how,
           {map_of(a, 1, shape.m, shape.k, shape.k, 64), map_of(b, 1, shape.k, shape.n, shape.n, 64), c, shape});
  } else {
    launch(small_kernel<T, Tile>, how, {a, b, c, shape});
  }
}

// False, with nothing done, unless all tiles run at once. Rows must be a multiple of 16 bytes.
template <class T>
bool small_product(const T* a, const T* b, T* c, Shape shape, const Card& card) {
  const auto fits = [&](int height, int width) {
    return 1LL * tiles(shape.m, height) * tiles(shape.n, width) <= card.multiprocessors;
  };
  if (fits(64, Shortest::width)) {
    launch_small<Shortest>(a, b, c, shape);
  } else if (shape.m > 64 && fits(64, Short::width) && card.is_filled_by(shape, 64, Short::width)) {
    (shape.n | shape.k) % 16 == 0 ? launch_small<Short>(a, b, c, shape) : launch_small<Unaligned>(a, b, c, shape);
  } else {
    return false;
  }
  return true;
}

}  // namespace house
