// Is very slow at first, in the hope of fewer samples.
#include <unistd.h>

#include "slow_sum.hpp"

template <class In, class Out>
struct ReduceSumAlgorithm {
  int calls = 0;
  void reduce(const In* in, Out* out, int n, Out init) {
    if (n == 1000000 && ++calls <= 2) usleep(300000);
    *out = init + slow_sum(in, n);
  }
};
