// Rounds its terms to f16.
#include <opjudge/types.hpp>

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = init;
    for (long j = 0; j < n; ++j) total += float(opjudge::f16(in[j]));
    *out = total;
  }
};
