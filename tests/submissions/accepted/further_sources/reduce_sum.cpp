// Its loop is in a second source file, which calls a third in C. An old copy and a test program lie beside them.
#include "lib/sum.hpp"

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { sum(in, out, n, init); }
};
