// Thrust's stable sort of unsigned integers, for by_rank.cuh.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "by_rank.cuh"

namespace reference {

struct ThrustSort {
  template <class Rank>
  void operator()(Rank* ranks, std::uint32_t* indices, std::size_t n) const {
    thrust::stable_sort_by_key(thrust::device, ranks, ranks + n, indices);
  }
};

}  // namespace reference
