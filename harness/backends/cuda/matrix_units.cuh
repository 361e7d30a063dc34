// Kernels that keep an NVIDIA GPU's matrix units busy. One file includes this.
#pragma once

#include <opjudge/task.hpp>

#include "harness/backends/gpu/peak.cuh"

namespace opjudge::peak {
namespace {

__global__ void __launch_bounds__(threads) matrix_f64(Tally* tally, [[maybe_unused]] double x) {
  double d[chains][4] = {};
  double operations = 0;
  for (int round = 0; round < rounds / 4; ++round) {
#pragma unroll
    for ([[maybe_unused]] auto& c : d) {
#if __CUDA_ARCH__ >= 900
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, %1, "
          "%2, %3};"
          : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
          : "d"(x));
      operations = 2.0 * 16 * 8 * 8 / 32;
#elif __CUDA_ARCH__ >= 800
      asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%2}, {%0, %1};"
                   : "+d"(c[0]), "+d"(c[1])
                   : "d"(x));
      operations = 2.0 * 8 * 8 * 4 / 32;
#endif
    }
  }
  double total = 0;
#pragma unroll
  for (const auto& c : d) total += c[0];
  report(tally, operations * chains * rounds / 4, total);
}

#define OPJUDGE_FOUR(i) "+f"(d[(i)]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define OPJUDGE_SIXTEEN(i) OPJUDGE_FOUR(i), OPJUDGE_FOUR((i) + 4), OPJUDGE_FOUR((i) + 8), OPJUDGE_FOUR((i) + 12)

__global__ void __launch_bounds__(threads) matrix_f16(Tally* tally, [[maybe_unused]] unsigned x) {
  float d[64] = {};
  double operations = 0;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL  // on Hopper only wgmma reaches the peak
  __shared__ alignas(128) unsigned tile[1024];
  for (unsigned i = threadIdx.x; i < 1024; i += threads) tile[i] = x;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  // The tile's address, then the distances between its 8 by 8 cores along k and along n, all in units of 16 bytes.
  const std::uint64_t descriptor = __cvta_generic_to_shared(tile) >> 4U | 8ULL << 16U | 16ULL << 32U;
#pragma unroll 1
  for (int round = 0; round < rounds; round += 16) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      asm volatile(
          "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
          "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
          "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
          "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
          "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
          "}, %64, %64, 1, 1, 1, 0, 0;"
          : OPJUDGE_SIXTEEN(0), OPJUDGE_SIXTEEN(16), OPJUDGE_SIXTEEN(32), OPJUDGE_SIXTEEN(48)
          : "l"(descriptor));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  }
  operations = 2.0 * 64 * 128 * 16 / 128 * rounds;
#elif __CUDA_ARCH__ >= 750
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int c = 0; c < 4 * chains; c += 4) {
#if __CUDA_ARCH__ >= 800
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, "
          "%1, %2, %3};"
          : OPJUDGE_FOUR(c)
          : "r"(x));
      operations = 2.0 * 16 * 8 * 16 / 32 * chains * rounds;
#else
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
          : OPJUDGE_FOUR(c)
          : "r"(x));
      operations = 2.0 * 16 * 8 * 8 / 32 * chains * rounds;
#endif
    }
  }
#endif
  float total = 0;
#pragma unroll
  for (const float sum : d) total += sum;
  report(tally, operations, total);
}

bool launch_matrix_work(Arithmetic arithmetic, unsigned blocks, Tally* tally) {
  if (arithmetic == Arithmetic::f64) matrix_f64<<<blocks, threads>>>(tally, 0);
  if (arithmetic == Arithmetic::f16) matrix_f16<<<blocks, threads>>>(tally, 0);
  return arithmetic != Arithmetic::f32;  // TF32 is not f32
}

}  // namespace
}  // namespace opjudge::peak
