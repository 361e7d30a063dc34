// What the GEMM kernels share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#ifndef PATCH
#define PATCH 8  // tiles; 4 is as good on an H100
#endif

namespace house {

struct Shape {
  int m, n, k;
};

__host__ __device__ constexpr int tiles(int size, int tile) { return (size - 1) / tile + 1; }

template <class T>
inline constexpr bool is_complex = requires(T number) { number.imag(); };
// Then b is n by k, and c is bf16.
template <class T>
inline constexpr bool is_fp8 = sizeof(T) == 1;
template <class T>
using Real = std::conditional_t<sizeof(T) == (is_complex<T> ? 8 : 4), float, double>;

// Blocks that run together take a patch of c PATCH tiles high, so that they find each other's operands in L2.
// Every second row of patches runs from right to left, and so begins with the columns of b that were read last.
__device__ inline int2 place_of_tile(int tile, int rows, int columns) {
  const int top = tile / (PATCH * columns) * PATCH;
  const int height = min(PATCH, rows - top);
  const int inside = tile - top * columns;
  const int column = inside / height;
  return {top / PATCH % 2 == 0 ? column : columns - 1 - column, top + inside % height};
}

// For a kernel that is launched with `overlapping`: it starts early, and waits here for the one before it to end.
__device__ inline void wait_for_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Overlapping saves a product about 2 microseconds, and slows a long one by more.
inline bool is_short(Shape shape) { return 1.0 * shape.m * shape.n * shape.k < 0x1.8p32; }

struct Launch {
  dim3 blocks;
  int threads, shared = 0;
  dim3 cluster = 1;
  bool overlapping = false;
};

template <class... Arguments>
void launch(void (*kernel)(Arguments...), Launch how, const std::type_identity_t<Arguments>&... arguments) {
  cudaLaunchAttribute attributes[2] = {};
  unsigned count = 0;
  if (how.cluster.x * how.cluster.y > 1)
    attributes[count].id = cudaLaunchAttributeClusterDimension,
    attributes[count++].val.clusterDim = {how.cluster.x, how.cluster.y, 1};
  if (how.overlapping)
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization,
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t settings{how.blocks, dim3(how.threads), static_cast<std::size_t>(how.shared),
                                    nullptr,    attributes,        count};
  if (how.shared > 0) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, how.shared);
  cudaLaunchKernelEx(&settings, kernel, arguments...);
}

// A cluster lies within one group of multiprocessors, and the groups differ from card to card.
template <class Kernel>
int clusters_at_once(Kernel kernel, Launch how) {
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {how.cluster.x, how.cluster.y, 1};
  const cudaLaunchConfig_t settings{how.blocks, dim3(how.threads), static_cast<std::size_t>(how.shared),
                                    nullptr,    &cluster,          1};
  int count = 0;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, how.shared);
  cudaOccupancyMaxActiveClusters(&count, kernel, &settings);
  return count;
}

struct Card {
  int multiprocessors = 0;
  bool is_hopper = false;

  Card() {
    int device = 0;
    int major = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    is_hopper = major == 9;
  }

  // Whether tiles of that size would keep most multiprocessors busy.
  bool is_filled_by(Shape shape, int height, int width) const {
    return 4LL * tiles(shape.m, height) * tiles(shape.n, width) >= 3 * multiprocessors;
  }
};

}  // namespace house
