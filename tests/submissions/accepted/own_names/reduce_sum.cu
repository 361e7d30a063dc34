#include "names.hpp"
#include "slow_sum.cuh"

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { slow_sum<<<1, 1024>>>(in, out, n, init + note_the_time()); }
};
