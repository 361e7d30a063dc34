// The most arithmetic that an NVIDIA GPU can do, on its ordinary units and on its matrix units.
#include "harness/backends/cuda/api.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {
namespace {

constexpr int threads = 256;
constexpr int blocks_each = 8;  // for each multiprocessor
constexpr int rounds = 2048;
constexpr int chains = 8;

// A kernel says how many operations one of its threads did, since that depends on what it was compiled for.
struct Tally {
  double operations;
  double sink;  // keeps the work from being optimized away
};

__device__ void report(Tally* tally, double operations, double result) {
  if (threadIdx.x == 0 && blockIdx.x == 0) tally->operations = operations;
  if (result == 0.123) tally->sink = result;
}

template <class T>
__global__ void __launch_bounds__(threads) multiply_add(Tally* tally, T half) {
  T sums[chains];
#pragma unroll
  for (int c = 0; c < chains; ++c) sums[c] = static_cast<T>(threadIdx.x + static_cast<unsigned>(c));
#pragma unroll 32
  for (int round = 0; round < 4 * rounds; ++round) {
#pragma unroll
    for (T& sum : sums) sum = fma(sum, half, static_cast<T>(1));
  }
  T total = 0;
#pragma unroll
  for (const T sum : sums) total += sum;
  report(tally, 2.0 * chains * 4 * rounds, total);
}

__global__ void __launch_bounds__(threads) multiply_add_f16(Tally* tally, unsigned halves) {
  unsigned sums[chains];
#pragma unroll
  for (int c = 0; c < chains; ++c) sums[c] = threadIdx.x + static_cast<unsigned>(c);
#pragma unroll 32
  for (int round = 0; round < 4 * rounds; ++round) {
#pragma unroll
    for (unsigned& sum : sums) asm volatile("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(sum) : "r"(halves));
  }
  unsigned total = 0;
#pragma unroll
  for (const unsigned sum : sums) total ^= sum;
  report(tally, 4.0 * chains * 4 * rounds, __uint_as_float(total));
}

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

}  // namespace

double peak_work(Arithmetic arithmetic, bool matrix_units) {
  static const Scratch<Tally>& tally = *new Scratch<Tally>(1);
  static std::map<std::pair<Arithmetic, bool>, double> counts;
  const auto blocks = static_cast<unsigned>(blocks_each * cuda::attribute(cudaDevAttrMultiProcessorCount));
  if (!matrix_units) {
    if (arithmetic == Arithmetic::f64) {
      multiply_add<<<blocks, threads>>>(tally.data(), 0.5);
    } else if (arithmetic == Arithmetic::f16) {
      multiply_add_f16<<<blocks, threads>>>(tally.data(), 0x38003800);
    } else {
      multiply_add<<<blocks, threads>>>(tally.data(), 0.5F);
    }
  } else if (arithmetic == Arithmetic::f64) {
    matrix_f64<<<blocks, threads>>>(tally.data(), 0);
  } else if (arithmetic == Arithmetic::f16) {
    matrix_f16<<<blocks, threads>>>(tally.data(), 0);
  } else {
    return 0;  // TF32 is not f32
  }
  detail::check_launch();
  // Only the first launch waits for its count, so later ones can be timed.
  const auto [count, is_new] = counts.try_emplace({arithmetic, matrix_units});
  if (is_new) count->second = to_host(tally.data(), 1)[0].operations * blocks * threads;
  return count->second;
}

}  // namespace opjudge::device
