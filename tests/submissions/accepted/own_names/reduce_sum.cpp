#include "names.hpp"
#include "slow_sum.hpp"

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { *out = init + note_the_time() + slow_sum(in, n); }
};
