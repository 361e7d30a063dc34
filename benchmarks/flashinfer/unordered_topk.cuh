// FlashInfer's top-k as an entry. The benchmark puts include/flashinfer of the user's checkout beside this file.
//
// By default it returns the winners in any order, and any of the keys that tie for the last place. With STABLE it
// sorts them and prefers the earlier of equal keys, as the house kernel always does.
#pragma once

#include <stdexcept>

#include "flashinfer/math.cuh"  // which topk.cuh needs and does not include
#include "flashinfer/topk.cuh"

template <class T>
class TopkRowsAlgorithm {
 public:
  TopkRowsAlgorithm() {
    check(cudaMalloc(&row_states_, row_states_bytes));
    check(cudaMemset(row_states_, 0, row_states_bytes));
  }

  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool) {
    using flashinfer::sampling::TopKTieBreak;
    check(flashinfer::sampling::TopKDispatch(
        const_cast<T*>(keys), indices_out, keys_out, rows, k, columns, row_states_,
        /*sorted_output=*/STABLE, /*deterministic=*/STABLE, STABLE ? TopKTieBreak::Small : TopKTieBreak::None));
  }

 private:
  static void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
  }

  static constexpr std::size_t row_states_bytes = std::size_t{1} << 20U;  // as its Python interface gives it
  flashinfer::sampling::RadixRowState* row_states_ = nullptr;
};
