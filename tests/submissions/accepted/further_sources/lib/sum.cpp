#include "sum.hpp"

extern "C" int first_index(void);

void sum(const float* in, float* out, int n, float init) {
  double total = init;
  for (int i = first_index(); i < n; ++i) total += in[i];
  *out = total;
}
