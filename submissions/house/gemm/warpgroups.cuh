// GEMM on Hopper's warpgroup instructions. One thread has the copy engine fill a ring of stages, one or two
// warpgroups multiply them, and each block stays for tile after tile, so that the next one's loads overlap this
// one's stores.
//
// An fp8 matrix is copied as one of 16-bit pairs, so its boxes and stages have the same bytes, and twice the depth.
#pragma once

#include <cuda_bf16.h>

#include "hopper.cuh"

#ifndef SPREAD
#define SPREAD 8  // a finished tile is stored during the next one's products, a box in every so many steps
#endif
#ifndef FP8_WIDTH
#define FP8_WIDTH \
  128  // the most columns of one fp8 instruction; with more, its sums and the totals do not both fit
#endif

namespace house {

// A tile is 64 rows for each warpgroup, by kWidth. A cluster's two blocks lie one above the other and load b
// together.
template <int kGroups, int kWidth, int kCluster, int kMostStages = 8>
struct Tiling {
  static constexpr int groups = kGroups, width = kWidth, cluster = kCluster;
  static constexpr int height = 64 * groups;
  static constexpr int box = 64 * 64 * 2;  // bytes
  static constexpr int stage = (groups + width / 64) * box;
  static constexpr int stages = 24 * box / stage < kMostStages ? 24 * box / stage : kMostStages;
  static constexpr int shared =
      stages * stage + 2 * groups * box + 16 * stages + 1024;  // with boxes of c, barriers, slack
};

using Large = Tiling<2, 256, 2>;     // the most sums that the registers hold, so the fewest bytes loaded for each
using Medium = Tiling<2, 128, 2>;    // leaves registers for a second set of sums
using Paired = Tiling<2, 128, 1>;    // two for each block in place of one Large, so that one's stores overlap
using Small = Tiling<1, 128, 1, 6>;  // these two, so that a small product still fills the card
using Tiny = Tiling<1, 64, 1>;
using Skinny = Tiling<1, 64, 1, 12>;  // one row of tiles only streams b, and needs many loads under way

// The kernel's T is the type of a and b. For float, they come split into bf16 planes.
template <class T>
inline constexpr bool is_split = std::is_same_v<T, float>;

struct Operands {
  CUtensorMap a, b, c;
  float* wide_c;  // for split.cuh, in place of c
  Shape shape;    // k counts 16-bit numbers, or pairs of fp8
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
  __device__ unsigned box_of_c(unsigned number) const {
    return base + Tile::stages * Tile::stage + number * Tile::box;
  }
  __device__ unsigned filled() const { return box_of_c(2 * Tile::groups) + 16 * stage; }
  __device__ unsigned emptied() const { return filled() + 8; }
  __device__ void advance() {
    if (++stage == Tile::stages) stage = 0, phase ^= 1U;
  }
};

template <class Tile, class Body>
__device__ void for_each_tile(Shape shape, Body body) {
  const int rows = tiles(shape.m, Tile::height * Tile::cluster);
  const int columns = tiles(shape.n, Tile::width);
  for (int tile = blockIdx.x / Tile::cluster; tile < rows * columns; tile += gridDim.x / Tile::cluster) {
    const int2 place = place_of_tile(tile, rows, columns);
    body((place.y * Tile::cluster + blockIdx.x % Tile::cluster) * Tile::height, place.x * Tile::width);
  }
}

// With six terms, a and b have three planes each, and the smallest products of two planes come first. With
// the widest tiles, every second one walks k backwards, and so begins with what the last one left in L2.
template <class T, class Tile>
__device__ void load_tiles(const Operands& operands, Ring<Tile> ring) {
  constexpr int kTerms = is_split<T> ? 6 : 1;
  const int boxes = tiles(operands.shape.k, 64);
  bool backwards = false;
  for_each_tile<Tile>(operands.shape, [&](int top, int left) {
    for (int step = 0; step < boxes * kTerms; ++step, ring.advance()) {
      const int depth = 64 * (backwards ? boxes - 1 - step / kTerms : step / kTerms);
      const int digit = 4 * (kTerms - 1 - step % kTerms);
      wait(ring.emptied(), ring.phase ^ 1U);
      expect_bytes(ring.filled(), Tile::stage);
      load_box<1>(ring.a(), operands.a, depth, top, 0x201100 >> digit & 3, ring.filled());
      for (int box = blockIdx.x % Tile::cluster; box < Tile::width / 64; box += Tile::cluster) {
        if constexpr (is_fp8<T>) {
          load_box<Tile::cluster>(ring.b() + box * Tile::box, operands.b, depth, left + 64 * box, 0, ring.filled());
        } else {
          load_box<Tile::cluster>(ring.b() + box * Tile::box, operands.b, left + 64 * box, depth,
                                  0x021010 >> digit & 3, ring.filled());
        }
      }
    }
    backwards = Tile::width == Large::width && !backwards;
  });
}

// sums = the product of the next `steps` stages. Each is given back while the one after it is being multiplied.
template <class T, class Tile, class Meanwhile>
__device__ void multiply(float (&sums)[Tile::width / 2], Ring<Tile>& ring, int group, int steps,
                         Meanwhile meanwhile) {
  unsigned last = 0;
  const auto give_back = [&] {
    if (threadIdx.x % 128 < Tile::cluster) arrive(last, threadIdx.x % 128);
  };
  for (int step = 0; step < steps; ++step, ring.advance()) {
    wait(ring.filled(), ring.phase);
    start_products<T>(sums, ring.a() + group * Tile::box, ring.b(), step);
    wait_for_products<1>();
    if (step > 0) give_back();
    last = ring.emptied();
    meanwhile(step);
  }
  wait_for_products<0>();
  settle(sums);
  give_back();
}

// A warpgroup's finished rows, narrowed. They wait in registers, so that the next tile's products start at once.
template <class Tile>
struct Finished {
  unsigned pairs[Tile::width / 64][16];
  int top = -1, left = 0;
  unsigned turn = 0;

  // A thread has two neighbours in each of two rows, eight apart, in every eighth pair of columns. They go out by
  // way of two boxes in shared memory, one being filled while the other is copied.
  __device__ void store(int box, const CUtensorMap& c, const Ring<Tile>& ring, int group) {
    const unsigned thread = threadIdx.x % 128;
    const unsigned row = thread / 32 * 16 + thread % 16;  // whose address this thread gives
    const unsigned place = ring.box_of_c(2 * group + turn++ % 2);
    if (thread == 0) wait_for_stores<1>();
    sync_warpgroup(group);
#pragma unroll
    for (int i = 0; i < 4; ++i)
      store_matrices(place + row * 128 + ((2 * i + thread % 32 / 16) ^ row % 8) * 16, pairs[box] + 4 * i);
    publish_shared_memory();
    sync_warpgroup(group);
    if (thread == 0) store_box(c, left + 64 * box, top, place);
  }
};

template <class T, class Tile>
__device__ void multiply_and_store_narrow(const Operands& operands, Ring<Tile>& ring, int group) {
  const int steps = tiles(operands.shape.k, 64);
  Finished<Tile> finished;
  for_each_tile<Tile>(operands.shape, [&](int top, int left) {
    float sums[Tile::width / 2];
    multiply<T>(sums, ring, group, steps, [&](int step) {
      if (finished.top < 0 || step >= Tile::width / 64 * SPREAD) return;
#pragma unroll
      for (int box = 0; box < Tile::width / 64; ++box) {
        if (step == min(box * SPREAD, steps - 1)) finished.store(box, operands.c, ring, group);
      }
    });
#pragma unroll
    for (int i = 0; i < Tile::width / 4; ++i) finished.pairs[i / 16][i % 16] = narrowed<T>(sums + 2 * i);
    finished.top = top + 64 * group;
    finished.left = left;
  });
#pragma unroll
  for (int box = 0; box < Tile::width / 64; ++box) finished.store(box, operands.c, ring, group);
  wait_for_stores<0>();
}

// The matrix units keep only 14 bits of a sum of fp8 products. So each stage's products start from zero, and are
// added to the totals by ordinary arithmetic, while the units work for the block's other warpgroup. A wide tile is
// made in parts, which take turns in one set of sums. That leaves no registers for a finished tile to wait in.
template <class T, class Tile>
__device__ void multiply_and_store_fp8(const Operands& operands, Ring<Tile>& ring, int group) {
  constexpr int width = Tile::width < FP8_WIDTH ? Tile::width : FP8_WIDTH;
  const int steps = tiles(operands.shape.k, 64);
  Finished<Tile> finished;
  for_each_tile<Tile>(operands.shape, [&](int top, int left) {
    float totals[Tile::width / 2] = {};
    for (int step = 0; step < steps; ++step, ring.advance()) {
      wait(ring.filled(), ring.phase);
#pragma unroll
      for (int first = 0; first < Tile::width; first += width) {
        float sums[width / 2];
        start_products<T>(sums, ring.a() + group * Tile::box, ring.b() + first / 64 * Tile::box, 0);
        wait_for_products<0>();
        settle(sums);
        if (first + width == Tile::width && threadIdx.x % 128 < Tile::cluster)
          arrive(ring.emptied(), threadIdx.x % 128);
#pragma unroll
        for (int i = 0; i < width / 2; ++i) totals[first / 2 + i] += sums[i];
      }
    }
    finished.top = top + 64 * group;
    finished.left = left;
#pragma unroll
    for (int box = 0; box < Tile::width / 64; ++box) {
#pragma unroll
      for (int i = 0; i < 16; ++i) finished.pairs[box][i] = narrowed<__nv_bfloat16>(totals + 32 * box + 2 * i);
      finished.store(box, operands.c, ring, group);
    }
  });
  wait_for_stores<0>();
}

// The matrix units cut their sums off instead of rounding them, and over a long k that bias would pass f32's
// tolerance. So each 64 of depth starts from zero, and is added to the total by ordinary arithmetic.
template <class Tile>
__device__ void multiply_and_store_wide(const Operands& operands, Ring<Tile>& ring, int top, int left, int group) {
  float totals[Tile::width / 2] = {};
  float sums[Tile::width / 2] = {};
  for (int depth = 0; depth < tiles(operands.shape.k, 64); ++depth) {
    multiply<__nv_bfloat16>(sums, ring, group, 6, [](int) {});
#pragma unroll
    for (int i = 0; i < Tile::width / 2; ++i) totals[i] += sums[i];
  }
#pragma unroll
  for (int i = 0; i < Tile::width / 4; ++i) {
    const int row = top + threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4 + i % 2 * 8;
    const int column = left + i / 2 * 8 + threadIdx.x % 4 * 2;
    if (row < operands.shape.m && column < operands.shape.n)
      *reinterpret_cast<float2*>(operands.wide_c + std::size_t{1} * row * operands.shape.n + column) = {
          totals[2 * i], totals[2 * i + 1]};
  }
}

}  // namespace hopper
#endif

template <class T, class Tile>
__global__ void __launch_bounds__(128 * (Tile::groups + 1), 1)
    warpgroup_kernel([[maybe_unused]] const __grid_constant__ Operands operands) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using namespace hopper;
  extern __shared__ char memory[];
  Ring<Tile> ring{(static_cast<unsigned>(__cvta_generic_to_shared(memory)) + 1023) / 1024 * 1024};
  if (threadIdx.x / 32 == 1 && threadIdx.x % 32 < (is_split<T> ? 2 : 3))
    prefetch_map(&operands.a + threadIdx.x % 32);
  if (threadIdx.x < Tile::stages) {
    init_barrier(ring.filled() + 16 * threadIdx.x, 1);
    init_barrier(ring.emptied() + 16 * threadIdx.x, Tile::groups * Tile::cluster);
    publish_barriers();
  }
  Tile::cluster > 1 ? sync_cluster() : __syncthreads();
  if constexpr (is_split<T>) let_next_kernel_start(), wait_for_earlier_kernel();

  const int group = __shfl_sync(~0U, threadIdx.x / 128, 0);
  if (group == Tile::groups) {
    if constexpr (Tile::groups == 2) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x % 128 == 0) load_tiles<T>(operands, ring);
  } else {
    if constexpr (Tile::groups == 2) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    if constexpr (is_fp8<T>) {
      multiply_and_store_fp8<T>(operands, ring, group);
    } else if constexpr (sizeof(T) == 2) {
      multiply_and_store_narrow<T>(operands, ring, group);
    } else {
      for_each_tile<Tile>(operands.shape, [&](int top, int left) {
        multiply_and_store_wide(operands, ring, top + 64 * group, left, group);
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
  if constexpr (is_fp8<T>) shape.k /= 2;
  Operands operands{map_of(a, planes, shape.m, shape.k, padded(shape.k), Tile::height),
                    is_fp8<T> ? map_of(b, planes, shape.n, shape.k, padded(shape.k), 64)
                              : map_of(b, planes, shape.k, shape.n, padded(shape.n), 64),
                    {},
                    nullptr,
                    shape};
  if constexpr (is_split<T>) {
    operands.wide_c = static_cast<float*>(c);
  } else {
    operands.c = map_of(c, 1, shape.m, shape.n, shape.n, 64);
  }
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
                                                                      : launch_warpgroups<Paired, T>;
  start(a, b, c, shape, card);
}

}  // namespace house
