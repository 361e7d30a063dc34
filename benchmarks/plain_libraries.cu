// Times the vendor's libraries the plain way, with no judge: events around one call, after evicting L2 by reading.
// scripts/benchmark holds the defaults' judged times against these. Prints the operator, the variant, and
// microseconds both for calls back to back and for calls with a rest between them, which differ at the card's power
// limit.
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t most = std::size_t{1} << 30U;

template <class Status>
void check(Status status) {
  if (status != Status{}) throw std::runtime_error("error " + std::to_string(static_cast<int>(status)));
}

template <class T>
T* allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

template <class T>
__global__ void fill(T* out, std::size_t count, float bound) {
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * blockDim.x) {
    std::uint64_t x = (i + 1) * 0x9e3779b97f4a7c15ULL;
    x = (x ^ x >> 31U) * 0xd6e8feb86659fd93ULL;
    out[i] = static_cast<T>(bound * static_cast<double>(static_cast<std::int64_t>(x ^ x >> 29U)) * 0x1p-63);
  }
}

__global__ void read_through(uint4* data, std::size_t count) {
  unsigned seen = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * blockDim.x) {
    const uint4 v = data[i];
    seen += v.x ^ v.y ^ v.z ^ v.w;
  }
  if (seen == 0x9e3779b9U) data->x = 0;
}

template <class Call>
double median_time(Call call, std::chrono::milliseconds rest) {
  constexpr std::size_t junk_count = std::size_t{16} << 20U;
  static auto* const junk = allocate<uint4>(junk_count);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::this_thread::sleep_for(std::chrono::milliseconds(500));  // for the last one's heat
  std::vector<float> times(9);
  for (float& time : times) {
    std::this_thread::sleep_for(rest);
    // A host that has slept is slow to launch, so it gets more time to.
    for (int i = 0; i < (rest.count() > 0 ? 5 : 0); ++i) read_through<<<1056, 512>>>(junk, junk_count);
    read_through<<<1056, 512>>>(junk, junk_count);
    check(cudaEventRecord(start));
    call();
    check(cudaEventRecord(stop));
    check(cudaDeviceSynchronize());
    check(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(times.begin() + 2, times.end());  // two are for warming up
  return 1000.0 * times[5];
}

template <class Call>
void report(const char* name, Call call, std::chrono::milliseconds rest = {}) {
  const double back_to_back = median_time(call, {});
  std::printf("%s %.1f %.1f\n", name, back_to_back, rest.count() > 0 ? median_time(call, rest) : back_to_back);
}

template <class Part, class Scalar>
void report_gemm(const char* name, cublasHandle_t cublas, void* memory, cudaDataType type, Scalar one) {
  constexpr int side = 8192;
  const std::size_t parts = std::size_t{side} * side * (type == CUDA_C_32F || type == CUDA_C_64F ? 2 : 1);
  Part* a = static_cast<Part*>(memory);
  fill<<<2048, 256>>>(a, 2 * parts, 1);
  const Scalar zero{};
  report(
      name,
      [&] {
        check(cublasGemmEx(cublas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, a, type, side, a + parts, type,
                           side, &zero, a + 2 * parts, type, side,
                           sizeof(Part) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
      },
      std::chrono::milliseconds(200));
}

void report_all() {
  constexpr int n = 200'000'000;
  auto* a = allocate<float>(most);
  auto* out = allocate<float>(n);
  float* b = a + most / 2;
  fill<<<2048, 256>>>(a, most, 1000);
  cublasHandle_t cublas = nullptr;
  check(cublasCreate(&cublas));
  check(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE));
  const auto policy = thrust::cuda::par_nosync;
  const auto cosine = [] __host__ __device__(float x) { return cosf(x); };
  const auto plus_three = [] __host__ __device__(float x) { return x + 3; };
  std::size_t room = std::size_t{n};
  report("reduce_sum f32", [&] { check(cub::DeviceReduce::Sum(out + 64, room, a, out, static_cast<int>(most))); });
  report("dot f32", [&] { check(cublasSdot(cublas, n, a, 1, b, 1, out)); });
  report("elementwise add", [&] { thrust::transform(policy, a, a + n, b, out, cuda::std::plus<float>()); });
  report("elementwise multiply",
         [&] { thrust::transform(policy, a, a + n, b, out, cuda::std::multiplies<float>()); });
  report("elementwise cos", [&] { thrust::transform(policy, a, a + n, out, cosine); });
  report("elementwise add_scalar", [&] { thrust::transform(policy, a, a + n, out, plus_three); });
  report("elementwise add_inplace", [&] { thrust::transform(policy, a, a + n, b, a, cuda::std::plus<float>()); });
  check(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_HOST));
  report_gemm<__half>("gemm f16", cublas, a, CUDA_R_16F, 1.F);
  report_gemm<__nv_bfloat16>("gemm bf16", cublas, a, CUDA_R_16BF, 1.F);
  report_gemm<float>("gemm f32", cublas, a, CUDA_R_32F, 1.F);
  report_gemm<double>("gemm f64", cublas, a, CUDA_R_64F, 1.0);
  report_gemm<float>("gemm c64", cublas, a, CUDA_C_32F, float2{1, 0});
  report_gemm<double>("gemm c128", cublas, a, CUDA_C_64F, double2{1, 0});
}

}  // namespace

int main() try { report_all(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
