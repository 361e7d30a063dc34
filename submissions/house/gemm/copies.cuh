// Loads by ordinary threads. They start about half a microsecond sooner than the copy engine, which must first
// fetch its tensor map from memory, but they move less. So they fill a block's first stages.
#pragma once

#include "hopper.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace house::hopper {

// Queues this thread's share of kRows by kColumns from (top, left), in boxes that are swizzled as the copy engine's
// are, with zeros beyond the matrix.
template <int kThreads, int kRows, int kColumns>
__device__ void copy_boxes(unsigned thread, unsigned to, const std::uint16_t* matrix, int rows, int columns,
                           int top, int left) {
  constexpr int pieces = kColumns / 8;  // of 16 bytes, in a row
  constexpr int pitch = kColumns == 32 ? 64 : 128;
  constexpr int rows_at_once = kThreads / pieces;
  static_assert(kRows % rows_at_once == 0 && rows_at_once % 8 == 0);
  const unsigned row = thread / pieces;
  const unsigned piece = thread % pieces;
  const int column = left + 8 * piece;
  const int rows_left = column < columns ? rows - top - static_cast<int>(row) : 0;
  const std::uint16_t* from = matrix + std::size_t{1} * (top + row) * columns + column;
  const unsigned place = to + (piece / 8 * kRows + row) * pitch + (piece % 8 ^ row % 8 * pitch / 128) * 16;
#pragma unroll
  for (int i = 0; i < kRows; i += rows_at_once, from += std::size_t{1} * rows_at_once * columns) {
    asm volatile(
        "{ .reg .pred outside; setp.ge.s32 outside, %2, %3; cp.async.cg.shared.global.L2::128B [%0], [%1], 16, "
        "outside; }" ::"r"(place + i * pitch),
        "l"(from), "r"(i), "r"(rows_left)
        : "memory");
  }
}

// The same for a stage: 64 of depth from a tile's rows of a, and then from its columns of b.
template <class T, class Tile, int kThreads>
__device__ void copy_stage(unsigned thread, unsigned to, const Matrices& matrices, int2 corner, int depth) {
  const auto [m, n, k] = matrices.shape;
  const unsigned of_b = to + 128 * Tile::height;
  copy_boxes<kThreads, Tile::height, 64>(thread, to, matrices.a, m, k, corner.y, depth);
  if constexpr (is_fp8<T>) {
    copy_boxes<kThreads, Tile::width, 64>(thread, of_b, matrices.b, n, k, corner.x, depth);
  } else {
    copy_boxes<kThreads, 64, Tile::width>(thread, of_b, matrices.b, k, n, depth, corner.x);
  }
}

// The barrier gets this thread's arrival when its copies so far have landed.
__device__ inline void arrive_after_copies(unsigned barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(barrier) : "memory");
}

__device__ inline void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// The multiplying threads have nothing else to do at first, so they copy the first Tile::early stages themselves.
template <class T, class Tile>
__device__ void copy_early_stages(unsigned to, const Matrices& matrices, int2 corner) {
#pragma unroll 1
  for (int step = 0; step < min(Tile::early, tiles(matrices.shape.k, 64)); ++step)
    copy_stage<T, Tile, 2 * Tile::height>(threadIdx.x, to + step * Tile::stage, matrices, corner, 64 * step);
}

template <class Tile>
__device__ void wait_for_early_stages() {
  wait_for_copies();
  publish_shared_memory();
  sync_warpgroups<Tile::height / 64>();
}

}  // namespace house::hopper
#endif
