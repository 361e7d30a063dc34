// GEMM in 16 bits for small products whose rows are not a multiple of 32 bytes. Such rows straddle cache lines and
// cost twice as much to load, so the blocks of a cluster load each box once for all that need it.
//
// An H100 runs only about 112 blocks at once in clusters of eight, so their tiles must be a little higher than 64
// rows. The matrix instruction allows that if it makes the transpose of c.
#pragma once

#include "one_tile.cuh"

namespace house {

// A tile is kHeight rows by 64 columns for each of two warpgroups. A cluster is two tiles high and kAcross wide.
template <int kHeight, int kAcross>
struct UnalignedTiling {
  static constexpr int height = kHeight, width = 128, across = kAcross, cluster = 2 * across, stages = 6;
  static constexpr int share_of_a = height / across;  // the rows that one block loads
  static constexpr int threads = 2 * 128 + 32;
  static constexpr int box = 64 * 64 * 2;  // bytes
  static constexpr int stage = 128 * (height + width);
  static constexpr int shared = stages * stage + 16 * stages;  // with barriers
};

using InEights = UnalignedTiling<72, 4>;
using InPairs = UnalignedTiling<64, 1>;

struct UnalignedOperands {
  CUtensorMap a, b;
  Matrices matrices;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace hopper {

// A block loads its share of a for the blocks beside it, and one box of b for the block above or below it.
template <class Tile>
__device__ void load_for_cluster(const UnalignedOperands& operands, Stages<Tile> stages, int2 corner, int steps) {
  const int down = blockIdx.x % 2;
  const int across = blockIdx.y % Tile::across;
  const auto ranks_in_row = static_cast<std::uint16_t>(0x5555 % (1 << Tile::cluster) << down);
  const auto ranks_in_column = static_cast<std::uint16_t>(3 << 2 * across);
  const int row = across * Tile::share_of_a;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    const unsigned filled = stages.filled(step);
    stages.wait_until_free(step);
    expect_bytes(filled, Tile::stage);
    load_box<Tile::across>(stages.a(step) + 128 * row, operands.a, 64 * step, corner.y + row, 0, filled,
                           ranks_in_row);
    load_box<2>(stages.b(step) + down * Tile::box, operands.b, corner.x + 64 * down, 64 * step, 0, filled,
                ranks_in_column);
  }
}

// A warp has 16 columns of the tile. They are gathered into rows in shared memory that the products no longer need.
template <class T, class Tile>
__device__ void store_transposed(const float (&sums)[Tile::height / 2], unsigned free, const Matrices& matrices,
                                 int2 corner) {
  constexpr int pitch = 2 * Tile::width + 16;
  const unsigned own = free + threadIdx.x % 8 * pitch + threadIdx.x / 32 * 32 + threadIdx.x % 16 / 8 * 16;
#pragma unroll
  for (int i = 0; i < Tile::height / 8; ++i)
    store_transposed_matrices(own + 8 * i * pitch, narrowed<T>(sums + 4 * i), narrowed<T>(sums + 4 * i + 2));
  sync_warpgroups<2>();
  store_rows<256, Tile::height, Tile::width>(threadIdx.x, free, matrices, corner.y, corner.x);
}

}  // namespace hopper
#endif

// Two warpgroups multiply, and one more thread loads. A stage is given back only if it will be filled again, so no
// block signals one that has ended.
template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    unaligned_kernel([[maybe_unused]] const __grid_constant__ UnalignedOperands operands) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using namespace hopper;
  const Stages<Tile> stages{shared_base()};
  const int2 corner = make_int2(blockIdx.y * Tile::width, blockIdx.x * Tile::height);
  const int steps = tiles(operands.matrices.shape.k, 64);
  const int group = warp_number() / 4;
  if (threadIdx.x / 2 == 128) prefetch_map(&operands.a + threadIdx.x % 2);
  if (threadIdx.x < Tile::stages) {
    init_barrier(stages.filled(threadIdx.x), 1);
    init_barrier(stages.emptied(threadIdx.x), 2 * Tile::cluster);
    publish_barriers();
  }
  sync_cluster();

  if (group == 2) {
    if (is_elected()) load_for_cluster(operands, stages, corner, steps);
    return;
  }
  float sums[Tile::height / 2];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    stages.wait_until_filled(step);
    start_transposed_products<T>(sums, stages.a(step), stages.b(step) + group * Tile::box, step);
    wait_for_products<1>();
    if (step > 0 && step - 1 + Tile::stages < steps) give_back<Tile>(stages.emptied(step - 1));
  }
  wait_for_products<0>();
  settle(sums);
  sync_warpgroups<2>();
  store_transposed<T, Tile>(sums, stages.base, operands.matrices, corner);
#endif
}

template <class Tile>
Launch unaligned_launch(Shape shape) {
  const dim3 blocks(2 * tiles(shape.m, 2 * Tile::height),
                    Tile::across * tiles(shape.n, Tile::across * Tile::width));
  return {blocks, Tile::threads, Tile::shared, dim3(2, Tile::across)};
}

template <class Tile, class T>
void launch_unaligned(const Matrices& matrices) {
  const auto [m, n, k] = matrices.shape;
  launch(unaligned_kernel<T, Tile>, unaligned_launch<Tile>(matrices.shape),
         {map_of(matrices.a, 1, m, k, k, Tile::share_of_a), map_of(matrices.b, 1, k, n, n, 64), matrices});
}

// Rows must be a multiple of 16 bytes.
template <class T>
void unaligned_product(const Matrices& matrices) {
  const Launch how = unaligned_launch<InEights>(matrices.shape);
  static const int most_clusters = clusters_at_once(unaligned_kernel<T, InEights>, how);
  if (static_cast<int>(how.blocks.x * how.blocks.y) <= most_clusters * InEights::cluster) {
    launch_unaligned<InEights, T>(matrices);
  } else {
    launch_unaligned<InPairs, T>(matrices);
  }
}

}  // namespace house
