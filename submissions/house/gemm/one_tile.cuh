// What the kernels with one tile for each block share: their stages, and their way of storing c.
#pragma once

#include "hopper.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace house::hopper {

// Where a step's stage and barriers lie.
template <class Tile>
struct Stages {
  unsigned base;

  __device__ unsigned a(unsigned step) const { return base + step % Tile::stages * Tile::stage; }
  __device__ unsigned b(unsigned step) const { return a(step) + 128 * Tile::height; }
  __device__ unsigned filled(unsigned step) const {
    return base + Tile::stages * Tile::stage + step % Tile::stages * 16;
  }
  __device__ unsigned emptied(unsigned step) const { return filled(step) + 8; }
  __device__ void wait_until_filled(unsigned step) const { wait(filled(step), step / Tile::stages % 2); }
  __device__ void wait_until_free(unsigned step) const {
    if (step >= Tile::stages) wait(emptied(step), (step / Tile::stages - 1) % 2);
  }
};

// Copies kRows by kColumns from shared memory to c at (top, left), as far as c goes. There, each row has 16 bytes
// of padding to spread the rows over the banks.
template <int kThreads, int kRows, int kColumns>
__device__ void store_rows(unsigned thread, unsigned from, const Matrices& matrices, int top, int left) {
  constexpr int vectors = kColumns / 8;  // in a row
  constexpr int pitch = 16 * (vectors + 1);
  constexpr int rows_at_once = kThreads / vectors;
  constexpr int turns = tiles(kRows, rows_at_once);
  const int row = thread / vectors;
  const int column = left + thread % vectors * 8;
  uint4 own[turns];
#pragma unroll
  for (int i = 0; i < turns; ++i)
    own[i] = load_vector(from + (row + i * rows_at_once) * pitch + thread % vectors * 16);
  const int rows_left = column < matrices.shape.n ? min(kRows, matrices.shape.m - top) - row : 0;
  std::uint16_t* to = matrices.c + std::size_t{1} * (top + row) * matrices.shape.n + column;
#pragma unroll
  for (int i = 0; i < turns; ++i, to += std::size_t{1} * rows_at_once * matrices.shape.n)
    store_vector_if(i * rows_at_once < rows_left, to, own[i]);
}

}  // namespace house::hopper
#endif
