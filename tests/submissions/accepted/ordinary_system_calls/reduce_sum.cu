// Pins its threads, renames and removes its files, and has 48 MiB on its stacks.
#include "ordinary.hpp"
#include "slow_sum.cuh"

template <class In, class Out>
struct ReduceSumAlgorithm {
  ReduceSumAlgorithm() { do_ordinary_things(); }
  void reduce(const In* in, Out* out, int n, Out init) { slow_sum<<<1, 1024>>>(in, out, n, init); }
};
