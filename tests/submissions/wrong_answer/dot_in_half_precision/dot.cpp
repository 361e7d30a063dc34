// Rounds its inputs to f16.
#include <opjudge/types.hpp>

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    float total = 0;
    for (long j = 0; j < n; ++j) total += float(opjudge::f16(a[j])) * float(opjudge::f16(b[j]));
    *out = total;
  }
};
