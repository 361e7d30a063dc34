// The product of fp8 matrices of one shape on an NVIDIA card. cuBLASLt does it, with fast accumulation left off.
// Cards before compute capability 8.9 have no fp8 units, so there the operands are widened to bf16 for cuBLAS.
//
// Both libraries are column-major. They compute the transpose of c, n by m, as b (which they see as k by n,
// transposed) times a (which they see as k by m). That is the TN layout, the only one that cuBLASLt has for fp8.
#pragma once

#include <cublasLt.h>

#include <memory>
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>
#include <optional>

#include "cublas.cuh"
#include "device_array.cuh"

namespace reference {

struct Extent {
  std::size_t rows, columns;

  __host__ __device__ std::size_t size() const { return rows * columns; }
  bool operator==(const Extent&) const = default;
};

template <class To, class From>
__global__ void resize_kernel(To* to, Extent to_extent, const From* from, Extent from_extent) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= to_extent.size()) return;
  const std::size_t row = i / to_extent.columns;
  const std::size_t column = i % to_extent.columns;
  const bool inside = row < from_extent.rows && column < from_extent.columns;
  to[i] = static_cast<To>(inside ? static_cast<float>(from[row * from_extent.columns + column]) : 0.F);
}

// Copies a matrix to one of another type or extent, which is cut off or padded with zeros.
template <class To, class From>
void resize(To* to, Extent to_extent, const From* from, Extent from_extent) {
  resize_kernel<<<static_cast<unsigned>((to_extent.size() + 255) / 256), 256>>>(to, to_extent, from, from_extent);
}

// cuBLASLt's opaque objects, each with the function that destroys it.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cublasStatus_t (*)(Handle)>;

template <class Handle, class Create, class... Arguments>
Owned<Handle> make_owned(Create create, cublasStatus_t (*destroy)(Handle), Arguments... arguments) {
  Handle handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}

class Fp8Product {
  using fp8 = opjudge::fp8;
  using bf16 = opjudge::bf16;

 public:
  static constexpr std::size_t workspace_bytes = std::size_t{32} << 20U;

  Fp8Product(cublasHandle_t cublas, int m, int n, int k)
      : cublas_(cublas), a_(extent(m, k)), b_(extent(n, k)), c_(extent(m, n)) {
    const cublasOperation_t transposed = CUBLAS_OP_T;
    check(cublasLtMatmulDescSetAttribute(operation_.get(), CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
                                         sizeof transposed));
    if (has_fp8_units()) choose_algorithm();
    if (!algorithm_) {
      wide_a_.emplace(a_.size());
      wide_b_.emplace(b_.size());
    } else if (padded_b_ != b_) {
      copy_of_a_.emplace(padded_a_.size());
      copy_of_b_.emplace(padded_b_.size());
      copy_of_c_.emplace(padded_c_.size());
    }
  }

  bool has_shape(int m, int n, int k) const { return a_ == extent(m, k) && b_ == extent(n, k); }

  void run(const fp8* a, const fp8* b, bf16* c, void* workspace) const {
    if (wide_a_ && wide_b_) {
      resize(wide_a_->data(), a_, a, a_);
      resize(wide_b_->data(), b_, b, b_);
      multiply(wide_a_->data(), wide_b_->data(), c);
    } else if (copy_of_a_ && copy_of_b_ && copy_of_c_) {
      resize(copy_of_a_->data(), padded_a_, a, a_);
      resize(copy_of_b_->data(), padded_b_, b, b_);
      multiply(copy_of_a_->data(), copy_of_b_->data(), copy_of_c_->data(), workspace);
      resize(c, c_, copy_of_c_->data(), padded_c_);
    } else {
      multiply(a, b, c, workspace);
    }
  }

 private:
  static Extent extent(int rows, int columns) {
    return {static_cast<std::size_t>(rows), static_cast<std::size_t>(columns)};
  }
  static std::size_t padded(std::size_t size) { return (size + 15) / 16 * 16; }

  static Owned<cublasLtMatrixLayout_t> layout_of(cudaDataType type, Extent matrix) {
    return make_owned(cublasLtMatrixLayoutCreate, cublasLtMatrixLayoutDestroy, type, matrix.columns, matrix.rows,
                      static_cast<std::int64_t>(matrix.columns));
  }

  static bool has_fp8_units() {
    int device = 0;
    int major = 0;
    int minor = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    return 10 * major + minor >= 89;
  }

  // A cuBLAS handle holds one of cuBLASLt, and may be used as one.
  cublasLtHandle_t lt() const { return reinterpret_cast<cublasLtHandle_t>(cublas_); }

  // Where a product is split along k, its partial sums must be floats.
  void choose_algorithm() {
    const auto wishes = make_owned(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreferenceDestroy);
    const std::uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
    check(cublasLtMatmulPreferenceSetAttribute(wishes.get(), CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                                               &reductions, sizeof reductions));
    check(cublasLtMatmulPreferenceSetAttribute(wishes.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                               &workspace_bytes, sizeof workspace_bytes));
    cublasLtMatmulHeuristicResult_t best{};
    int found = 0;
    const cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(lt(), operation_.get(), layout_b_.get(), layout_a_.get(), layout_c_.get(),
                                       layout_c_.get(), wishes.get(), 1, &best, &found);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return;
    check(status);
    if (found > 0) algorithm_ = best.algo;
  }

  void multiply(const fp8* a, const fp8* b, bf16* c, void* workspace) const {
    check(cublasLtMatmul(lt(), operation_.get(), &one, b, layout_b_.get(), a, layout_a_.get(), &zero, c,
                         layout_c_.get(), c, layout_c_.get(), algorithm_ ? &*algorithm_ : nullptr, workspace,
                         workspace_bytes, nullptr));
  }

  void multiply(const bf16* a, const bf16* b, bf16* c) const {
    const auto m = static_cast<int>(a_.rows);
    const auto n = static_cast<int>(b_.rows);
    const auto k = static_cast<int>(a_.columns);
    check(cublasGemmEx(cublas_, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16BF, k, a, CUDA_R_16BF, k,
                       &zero, c, CUDA_R_16BF, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

  static constexpr float one = 1;
  static constexpr float zero = 0;

  cublasHandle_t cublas_;
  Extent a_, b_, c_;
  // cuBLASLt needs n and k to be multiples of 16.
  Extent padded_a_{a_.rows, padded(a_.columns)};
  Extent padded_b_{padded(b_.rows), padded(b_.columns)};
  Extent padded_c_{c_.rows, padded(c_.columns)};
  Owned<cublasLtMatmulDesc_t> operation_ =
      make_owned(cublasLtMatmulDescCreate, cublasLtMatmulDescDestroy, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  Owned<cublasLtMatrixLayout_t> layout_a_ = layout_of(CUDA_R_8F_E4M3, padded_a_);
  Owned<cublasLtMatrixLayout_t> layout_b_ = layout_of(CUDA_R_8F_E4M3, padded_b_);
  Owned<cublasLtMatrixLayout_t> layout_c_ = layout_of(CUDA_R_16BF, padded_c_);
  std::optional<cublasLtMatmulAlgo_t> algorithm_;
  std::optional<DeviceArray<fp8>> copy_of_a_, copy_of_b_;
  std::optional<DeviceArray<bf16>> copy_of_c_, wide_a_, wide_b_;
};

}  // namespace reference
