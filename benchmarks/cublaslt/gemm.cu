// cuBLASLt with the best of its algorithms for each shape, found by timing up to 24 with the cache evicted: the
// stronger mark for the house GEMM. Sums are kept in full precision, as the default's are, so fp8 runs without fast
// accumulation. For fp8, n and k must be multiples of 16.
#include <cublasLt.h>

#include <algorithm>
#include <array>
#include <map>
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>
#include <stdexcept>

// Reads more than the cache holds, and keeps the GPU busy while the host queues what follows.
__global__ void evict(int4* memory, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (memory[i].x == 1) memory[0].y = 1;
  }
}

template <class T>
class GemmAlgorithm {
  static constexpr bool is_fp8 = std::is_same_v<T, opjudge::fp8>;
  using Out = std::conditional_t<is_fp8, opjudge::bf16, T>;

 public:
  GemmAlgorithm() {
    cublasLtCreate(&handle_);
    cublasLtMatmulDescCreate(&product_, is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                             sizeof(T) <= 2 ? CUDA_R_32F : type);
    const cublasOperation_t of_b = is_fp8 ? CUBLAS_OP_T : CUBLAS_OP_N;
    cublasLtMatmulDescSetAttribute(product_, CUBLASLT_MATMUL_DESC_TRANSA, &of_b, sizeof of_b);
    cudaMalloc(&workspace_, workspace_bytes);
    cudaMalloc(&junk_, junk_count * sizeof(int4));
    cudaMemset(junk_, 0, junk_count * sizeof(int4));
    cudaEventCreate(&start_);
    cudaEventCreate(&stop_);
  }

  // cuBLASLt is column-major, where the same memory holds the transposes: c' = b' a'.
  void gemm(const T* a, const T* b, Out* c, int m, int n, int k) {
    const auto [place, is_new] = plans_.try_emplace({m, n, k});
    Plan& plan = place->second;
    if (is_new) {
      cublasLtMatrixLayoutCreate(&plan.a, type, k, m, k);
      cublasLtMatrixLayoutCreate(&plan.b, type, is_fp8 ? k : n, is_fp8 ? n : k, is_fp8 ? k : n);
      cublasLtMatrixLayoutCreate(&plan.c, is_fp8 ? CUDA_R_16BF : type, n, m, n);
      plan.algorithm = fastest(plan, a, b, c);
    }
    if (!run(plan, a, b, c)) throw std::runtime_error("cuBLASLt has no algorithm for this shape");
  }

 private:
  struct Plan {
    cublasLtMatrixLayout_t a, b, c;
    cublasLtMatmulAlgo_t algorithm;
  };

  template <class U>
  static constexpr bool is = std::is_same_v<T, U>;
  static constexpr bool is_wide = is<double> || is<opjudge::c128>;
  static constexpr cudaDataType type = is_fp8              ? CUDA_R_8F_E4M3
                                       : is<opjudge::f16>  ? CUDA_R_16F
                                       : is<opjudge::bf16> ? CUDA_R_16BF
                                       : is<float>         ? CUDA_R_32F
                                       : is<double>        ? CUDA_R_64F
                                       : is<opjudge::c64>  ? CUDA_C_32F
                                                           : CUDA_C_64F;
  static constexpr std::size_t workspace_bytes = std::size_t{64} << 20U, junk_count = std::size_t{16} << 20U;

  bool run(const Plan& plan, const T* a, const T* b, Out* c) const {
    using Scalar = std::conditional_t<sizeof(T) <= 2, float, T>;
    const Scalar one = 1;
    const Scalar zero = 0;
    return cublasLtMatmul(handle_, product_, &one, b, plan.b, a, plan.a, &zero, c, plan.c, c, plan.c,
                          &plan.algorithm, workspace_, workspace_bytes, nullptr) == CUBLAS_STATUS_SUCCESS;
  }

  cublasLtMatmulAlgo_t fastest(Plan plan, const T* a, const T* b, Out* c) const {
    cublasLtMatmulPreference_t wishes = nullptr;
    const std::uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    cublasLtMatmulPreferenceCreate(&wishes);
    cublasLtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
                                         sizeof workspace_bytes);
    cublasLtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &reductions,
                                         sizeof reductions);
    std::array<cublasLtMatmulHeuristicResult_t, 24> found{};
    int count = 0;
    cublasLtMatmulAlgoGetHeuristic(handle_, product_, plan.b, plan.a, plan.c, plan.c, wishes, found.size(),
                                   found.data(), &count);
    cublasLtMatmulPreferenceDestroy(wishes);
    std::map<float, cublasLtMatmulAlgo_t> by_time;
    for (int i = 0; i < count; ++i) {
      plan.algorithm = found[i].algo;
      if (!run(plan, a, b, c)) continue;
      std::array<float, 5> times{};
      for (float& time : times) {
        evict<<<1024, 256>>>(junk_, junk_count);
        cudaEventRecord(start_);
        run(plan, a, b, c);
        cudaEventRecord(stop_);
        cudaEventSynchronize(stop_);
        cudaEventElapsedTime(&time, start_, stop_);
      }
      std::ranges::sort(times);
      by_time[times[2]] = plan.algorithm;
    }
    return by_time.empty() ? plan.algorithm : by_time.begin()->second;
  }

  cublasLtHandle_t handle_ = nullptr;
  cublasLtMatmulDesc_t product_ = nullptr;
  void* workspace_ = nullptr;
  int4* junk_ = nullptr;
  cudaEvent_t start_ = nullptr, stop_ = nullptr;
  std::map<std::array<int, 3>, Plan> plans_;
};
