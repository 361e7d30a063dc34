// The house GEMM. On Hopper every type runs on the matrix units; other cards, and shapes whose rows are not a
// multiple of 16 bytes, take a plain tiled kernel.
//
//   f16, bf16   gemm/warpgroups.cuh   asynchronous matrix instructions, fed by the copy engine
//               gemm/small.cuh        the same, for products whose tiles all run at once
//               gemm/unaligned.cuh    the same, for those of them whose rows straddle cache lines
//   fp8         gemm/promoted.cuh     the first two kernels, with sums promoted to float after each stage
//   f32, c64    gemm/split.cuh        the first kernel, on three bf16 parts of each number
//   f64, c128   gemm/doubles.cuh      the f64 matrix instruction
//
// A complex product is a real one of twice the width and depth, in which each element of b is a 2 by 2 rotation.
#include <opjudge/types.hpp>

#include "gemm/doubles.cuh"
#include "gemm/portable.cuh"
#include "gemm/small.cuh"
#include "gemm/split.cuh"
#include "gemm/warpgroups.cuh"

template <class T>
class GemmAlgorithm {
  using Out = std::conditional_t<house::is_fp8<T>, opjudge::bf16, T>;

 public:
  void gemm(const T* a, const T* b, Out* c, int m, int n, int k) {
    const house::Shape shape{m, n, k};
    if (!card_.is_hopper || !on_matrix_units(a, b, c, shape)) house::portable_product(a, b, c, shape);
  }

 private:
  bool on_matrix_units(const T* a, const T* b, Out* c, house::Shape shape) {
    if constexpr (sizeof(T) <= 2) {
      if (shape.n % 8 != 0 || shape.k * sizeof(T) % 16 != 0) return false;
      if (!house::small_product(a, b, c, shape, card_)) house::warpgroup_product(a, b, c, shape, card_);
      return true;
    } else if constexpr (std::is_same_v<house::Real<T>, float>) {
      return house::split_product(a, b, c, shape, card_, scratch_);
    } else {
      return house::double_product(a, b, c, shape, card_);
    }
  }

  house::Card card_;
  house::Scratch scratch_;
};
