// The ring of stages that warpgroups.cuh multiplies: which tiles a block takes, how their operands come in, and how
// finished tiles go out.
#pragma once

#include "hopper.cuh"

#ifndef SPREAD
#define SPREAD 8  // a finished tile is stored during the next one's products, a box in every so many steps
#endif

namespace house {

// A tile is 64 rows for each warpgroup, by kWidth. A cluster's two blocks lie one above the other and load b
// together. The copy engine fills all but the first kEarly stages.
template <int kGroups, int kWidth, int kCluster, int kMostStages = 8, int kEarly = 0>
struct Tiling {
  static constexpr int groups = kGroups, width = kWidth, cluster = kCluster, early = kEarly;
  static constexpr int height = 64 * groups;
  static constexpr int box = 64 * 64 * 2;  // bytes
  static constexpr int stage = (groups + width / 64) * box;
  static constexpr int stages = 24 * box / stage < kMostStages ? 24 * box / stage : kMostStages;
  static constexpr int shared = stages * stage + 2 * groups * box + 16 * stages;  // with boxes of c and barriers
};

using Large = Tiling<2, 256, 2, 4, 1>;  // the most sums that the registers hold, so the fewest loads for each
using Medium = Tiling<2, 128, 2>;       // leaves registers for a second set of sums
using Small = Tiling<1, 128, 1, 6>;     // these two, so that a small product still fills the card
using Tiny = Tiling<1, 64, 1>;
using Skinny = Tiling<1, 64, 1, 12>;  // one row of tiles only streams b, and needs many loads under way
// Two for each block in place of one Large, so that one's stores overlap.
template <class T>
using Paired = Tiling<2, 128, 1, 6, is_fp8<T> ? 1 : 2>;

// The kernel's T is the type of a and b. For float, they come split into bf16 planes.
template <class T>
inline constexpr bool is_split = std::is_same_v<T, float>;

struct Operands {
  CUtensorMap a, b, c;
  Matrices matrices;  // for split.cuh, c holds floats, and has no map
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace hopper {

template <class Tile>
struct Ring {
  unsigned base;
  unsigned stage = 0;
  unsigned phase = 0;

  __device__ unsigned a() const { return base + stage * Tile::stage; }
  __device__ unsigned b() const { return a() + Tile::groups * Tile::box; }
  // These are 16 rows high, and each warp has two.
  __device__ unsigned box_of_c(unsigned number) const {
    return base + Tile::stages * Tile::stage + number * (Tile::box / 4);
  }
  __device__ unsigned filled() const { return box_of_c(8 * Tile::groups) + 16 * stage; }
  __device__ unsigned emptied() const { return filled() + 8; }
  __device__ void advance() {
    if (++stage == Tile::stages) stage = 0, phase ^= 1U;
  }
};

// Of the tiles that a cluster makes together.
template <class Tile>
__device__ int2 columns_and_rows(Shape shape) {
  return {tiles(shape.n, Tile::width), tiles(shape.m, Tile::height * Tile::cluster)};
}

template <class Tile, class Body>
__device__ void for_each_tile(Shape shape, Body body) {
  const auto [columns, rows] = columns_and_rows<Tile>(shape);
  for (int tile = blockIdx.x / Tile::cluster; tile < rows * columns; tile += gridDim.x / Tile::cluster) body(tile);
}

// The first column and row of this block's part of a tile.
template <class Tile>
__device__ int2 corner_of(int tile, Shape shape) {
  const auto [columns, rows] = columns_and_rows<Tile>(shape);
  const int2 place = place_of_tile(tile, rows, columns);
  const int rank = blockIdx.x % Tile::cluster;
  return {place.x * Tile::width, (place.y * Tile::cluster + rank) * Tile::height};
}

// With six terms, a and b have three planes each, and the smallest products of two planes come first. With
// the widest tiles, every second one walks k backwards, and so begins with what the last one left in L2.
template <class T, class Tile>
__device__ void load_tiles(const Operands& operands, Ring<Tile> ring) {
  constexpr int kTerms = is_split<T> ? 6 : 1;
  const int boxes = tiles(operands.matrices.shape.k, 64);
  bool backwards = false;
  int step = 0;
  for (; step < min(Tile::early, boxes); ++step, ring.advance()) expect_bytes(ring.filled(), 0);
  for_each_tile<Tile>(operands.matrices.shape, [&](int tile) {
    const auto [left, top] = corner_of<Tile>(tile, operands.matrices.shape);
    for (; step < boxes * kTerms; ++step, ring.advance()) {
      const int depth = 64 * (backwards ? boxes - 1 - step / kTerms : step / kTerms);
      const int digit = 4 * (kTerms - 1 - step % kTerms);
      wait(ring.emptied(), ring.phase ^ 1U);
      expect_bytes(ring.filled(), Tile::stage);
      load_box<1>(ring.a(), operands.a, depth, top, 0x201100 >> digit & 3, ring.filled());
      for (int box = blockIdx.x % Tile::cluster; box < Tile::width / 64; box += Tile::cluster) {
        load_box_of_b<T, Tile::cluster>(ring.b() + box * Tile::box, operands.b, left + 64 * box, depth,
                                        0x021010 >> digit & 3, ring.filled());
      }
    }
    step = 0;
    backwards = Tile::width == Large::width && !backwards;
  });
}

// A warp's 16 rows of a finished tile, narrowed. They wait in registers, so that the next tile's products start at
// once.
template <class Tile>
struct Finished {
  static constexpr int boxes = Tile::width / 64;

  unsigned pairs[boxes][16];
  int2 corner{-1, -1};

  __device__ bool is_waiting() const { return corner.x >= 0; }

  template <class T>
  __device__ void take(int2 of_tile, const float (&sums)[Tile::width / 2]) {
    corner = of_tile;
#pragma unroll
    for (int i = 0; i < Tile::width / 4; ++i) pairs[i / 16][i % 16] = narrowed<T>(sums + 2 * i);
  }

  // A thread has two neighbours in each of two rows, eight apart, in every eighth pair of columns. They go out by
  // way of two boxes in shared memory, one being filled while the other is copied. Boxes must go in order.
  __device__ void store(int box, const Operands& operands, const Ring<Tile>& ring, int warp) {
    const unsigned lane = threadIdx.x % 32;
    const unsigned row = lane % 16;  // whose address this thread gives
    const unsigned place = ring.box_of_c(2 * warp + box % 2);
    if (is_elected()) wait_for_stores<(boxes > 1 ? 1 : 0)>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < 4; ++i)
      store_matrices(place + row * 128 + ((2 * i + lane / 16) ^ row % 8) * 16, pairs[box] + 4 * i);
    publish_shared_memory();
    __syncwarp();
    if (is_elected()) store_box(operands.c, corner.x + 64 * box, corner.y + 16 * warp, place);
  }

  // For a block's last tile, which has no products to hide behind.
  __device__ void store_all(const Operands& operands, const Ring<Tile>& ring, int warp) {
#pragma unroll
    for (int box = 0; box < boxes; ++box) store(box, operands, ring, warp);
    wait_for_stores<0>();
  }
};

}  // namespace hopper
#endif

}  // namespace house
