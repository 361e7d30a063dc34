// The multiplying side of warpgroups.cuh in fp8. The matrix units keep only 14 bits of a sum of fp8 products. So
// each stage's products start from zero, and are added to the totals by ordinary arithmetic, while the units work
// for the block's other warpgroup. That turn is barely long enough, so everything else is done while products are
// under way.
#pragma once

#include "ring.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace house::hopper {

// totals += the product of the next `steps` stages. A wide tile is made in halves that take turns in one set of
// sums, since the registers do not hold it twice.
template <class T, class Tile>
__device__ void multiply_and_add(float (&totals)[Tile::width / 2], Ring<Tile>& ring, int group, int steps) {
  constexpr int width = Tile::width < 128 ? Tile::width : 128;
  if (steps > 0) wait(ring.filled(), ring.phase);
#pragma unroll 1
  for (; steps > 0; --steps) {
    const unsigned emptied = ring.emptied();
#pragma unroll
    for (int first = 0; first < Tile::width; first += width) {
      const bool ends_stage = first + width == Tile::width;
      float sums[width / 2];
      start_products<T>(sums, ring.a() + group * Tile::box, ring.b() + first / 64 * Tile::box, 0);
      if (ends_stage) ring.advance();
      if (ends_stage && steps > 1) wait(ring.filled(), ring.phase);
      wait_for_products<0>();
      settle(sums);
      if (ends_stage) give_back<Tile>(emptied);
      add_to(totals + first / 2, sums);
    }
  }
}

// A tile's first stage goes straight into the totals, which leaves the registers of the sums to the finished tile.
// Two of its boxes are stored meanwhile. A wide tile's other two stay until shared memory has room for them.
template <class T, class Tile>
__device__ void multiply_and_store_fp8(const Operands& operands, Ring<Tile>& ring, int warp) {
  const Shape shape = operands.matrices.shape;
  const int group = warp / 4;
  Finished<Tile> finished;
  for_each_tile<Tile>(shape, [&](int tile) {
    float totals[Tile::width / 2];
    wait(ring.filled(), ring.phase);
    start_products<T>(totals, ring.a() + group * Tile::box, ring.b(), 0);
    if (finished.is_waiting()) {
#pragma unroll
      for (int box = 0; box < min(2, finished.boxes); ++box) finished.store(box, operands, ring, warp);
    }
    const int2 corner = corner_of<Tile>(tile, shape);
    asm volatile("" ::"r"(corner.x), "r"(corner.y));  // or its divisions would be put off to the tile's end
    wait_for_products<0>();
    settle(totals);
    give_back<Tile>(ring.emptied());
    ring.advance();

    int steps_left = tiles(shape.k, 64) - 1;
    if (finished.boxes > 2 && finished.is_waiting()) {
      const int steps = min(SPREAD - 1, steps_left);
      multiply_and_add<T>(totals, ring, group, steps);
      steps_left -= steps;
#pragma unroll
      for (int box = 2; box < finished.boxes; ++box) finished.store(box, operands, ring, warp);
    }
    multiply_and_add<T>(totals, ring, group, steps_left);
    finished.template take<T>(corner, totals);
  });
  finished.store_all(operands, ring, warp);
}

}  // namespace house::hopper
#endif
