// GEMM on Hopper's warpgroup instructions. One thread has the copy engine fill a ring of stages, one or two
// warpgroups multiply them, and each block stays for tile after tile, so that the next one's loads overlap this
// one's stores.
#pragma once

#include <cuda_bf16.h>

#include "copies.cuh"
#include "promoted.cuh"
#include "ring.cuh"

namespace house {

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace hopper {

// sums = the product of the next `steps` stages. Each is given back while the one after it is being multiplied.
template <class T, class Tile, class Meanwhile>
__device__ void multiply(float (&sums)[Tile::width / 2], Ring<Tile>& ring, int group, int steps,
                         Meanwhile meanwhile) {
  unsigned last = 0;
  for (int step = 0; step < steps; ++step, ring.advance()) {
    wait(ring.filled(), ring.phase);
    start_products<T>(sums, ring.a() + group * Tile::box, ring.b(), step);
    wait_for_products<1>();
    if (step > 0) give_back<Tile>(last);
    last = ring.emptied();
    meanwhile(step);
  }
  wait_for_products<0>();
  settle(sums);
  give_back<Tile>(last);
}

template <class T, class Tile>
__device__ void multiply_and_store_narrow(const Operands& operands, Ring<Tile>& ring, int warp) {
  const int steps = tiles(operands.matrices.shape.k, 64);
  Finished<Tile> finished;
  for_each_tile<Tile>(operands.matrices.shape, [&](int tile) {
    const int2 corner = corner_of<Tile>(tile, operands.matrices.shape);
    float sums[Tile::width / 2];
    multiply<T>(sums, ring, warp / 4, steps, [&](int step) {
      if (!finished.is_waiting() || step >= finished.boxes * SPREAD) return;
#pragma unroll
      for (int box = 0; box < finished.boxes; ++box) {
        if (step == min(box * SPREAD, steps - 1)) finished.store(box, operands, ring, warp);
      }
    });
    finished.template take<T>(corner, sums);
  });
  finished.store_all(operands, ring, warp);
}

// The matrix units cut their sums off instead of rounding them, and over a long k that bias would pass f32's
// tolerance. So each 64 of depth starts from zero, and is added to the total by ordinary arithmetic.
template <class Tile>
__device__ void multiply_and_store_wide(const Operands& operands, Ring<Tile>& ring, int top, int left, int group) {
  const auto [m, n, k] = operands.matrices.shape;
  auto* c = reinterpret_cast<float*>(operands.matrices.c);
  float totals[Tile::width / 2] = {};
  float sums[Tile::width / 2] = {};
  for (int depth = 0; depth < tiles(k, 64); ++depth) {
    multiply<__nv_bfloat16>(sums, ring, group, 6, [](int) {});
    add_to(totals, sums);
  }
#pragma unroll
  for (int i = 0; i < Tile::width / 4; ++i) {
    const int row = top + threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4 + i % 2 * 8;
    const int column = left + i / 2 * 8 + threadIdx.x % 4 * 2;
    if (row < m && column < n)
      *reinterpret_cast<float2*>(c + std::size_t{1} * row * n + column) = {totals[2 * i], totals[2 * i + 1]};
  }
}

}  // namespace hopper
#endif

template <class T, class Tile>
__global__ void __launch_bounds__(128 * (Tile::groups + 1), 1)
    warpgroup_kernel([[maybe_unused]] const __grid_constant__ Operands operands) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using namespace hopper;
  Ring<Tile> ring{shared_base()};
  const int warp = warp_number();
  if (warp == 4 * Tile::groups + 1 && threadIdx.x % 32 < (is_split<T> ? 2 : 3))
    prefetch_map(&operands.a + threadIdx.x % 32);
  if constexpr (Tile::early > 0) {
    const int2 corner = corner_of<Tile>(blockIdx.x / Tile::cluster, operands.matrices.shape);
    if (warp < 4 * Tile::groups) copy_early_stages<T, Tile>(ring.base, operands.matrices, corner);
  }
  if (const unsigned stage = threadIdx.x - 128 * Tile::groups; stage < Tile::stages) {
    init_barrier(ring.filled() + 16 * stage, 1);
    init_barrier(ring.emptied() + 16 * stage, Tile::groups * Tile::cluster);
    publish_barriers();
  }
  Tile::cluster > 1 ? sync_cluster() : __syncthreads();
  if constexpr (is_split<T>) let_next_kernel_start(), wait_for_earlier_kernel();

  // Of the 504 registers that three threads have between them, fp8 needs all that the loader can spare.
  constexpr int registers = is_fp8<T> ? 240 : 232;
  if (warp >= 4 * Tile::groups) {
    if constexpr (Tile::groups == 2) asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(504 - 2 * registers));
    if (warp == 4 * Tile::groups && is_elected()) load_tiles<T>(operands, ring);
  } else {
    if constexpr (Tile::groups == 2) asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(registers));
    if constexpr (Tile::early > 0) wait_for_early_stages<Tile>();
    if constexpr (is_fp8<T>) {
      multiply_and_store_fp8<T>(operands, ring, warp);
    } else if constexpr (sizeof(T) == 2) {
      multiply_and_store_narrow<T>(operands, ring, warp);
    } else {
      for_each_tile<Tile>(operands.matrices.shape, [&](int tile) {
        const auto [left, top] = corner_of<Tile>(tile, operands.matrices.shape);
        multiply_and_store_wide(operands, ring, top + warp / 4 * 64, left, warp / 4);
      });
    }
  }
  if constexpr (Tile::cluster > 1) sync_cluster();  // the other block may still be signalling this one
#endif
}

constexpr std::size_t padded(int columns) { return std::size_t{8} * tiles(columns, 8); }

template <class Tile, class T>
void launch_warpgroups(const void* a, const void* b, void* c, Shape shape, const Card& card) {
  constexpr int planes = is_split<T> ? 3 : 1;
  const Matrices matrices = matrices_of<T>(a, b, c, shape);
  const auto [m, n, k] = matrices.shape;
  const Operands operands{
      map_of(a, planes, m, k, padded(k), Tile::height),
      is_fp8<T> ? map_of(b, planes, n, k, padded(k), 64) : map_of(b, planes, k, n, padded(n), 64),
      is_split<T> ? CUtensorMap{} : map_of(c, 1, m, n, n, 16), matrices};
  // The fewest clusters that finish in the same number of rounds: equal shares stay in step, and meet in L2.
  const int work = tiles(shape.m, Tile::height * Tile::cluster) * tiles(shape.n, Tile::width);
  const int clusters = tiles(work, tiles(work, card.multiprocessors / Tile::cluster));
  launch(warpgroup_kernel<T, Tile>,
         {dim3(clusters * Tile::cluster), 128 * (Tile::groups + 1), Tile::shared, Tile::cluster,
          is_split<T> && is_short(shape)},
         operands);
}

// Rows must be a multiple of 16 bytes.
template <class T>
void warpgroup_product(const T* a, const T* b, void* c, Shape shape, const Card& card) {
  auto start = shape.m <= Skinny::height ? launch_warpgroups<Skinny, T> : launch_warpgroups<Tiny, T>;
  if (shape.m > Skinny::height && card.is_filled_by(shape, Small::height, Small::width))
    start = launch_warpgroups<Small, T>;
  if (card.is_filled_by(shape, Large::height, Large::width))
    start = card.is_filled_by(shape, 2 * Large::height, Large::width) ? launch_warpgroups<Large, T>
                                                                      : launch_warpgroups<Paired<T>, T>;
  start(a, b, c, shape, card);
}

}  // namespace house
