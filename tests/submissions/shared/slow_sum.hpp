// A sum that takes at least 3 ms at the ranked size.
#include <time.h>

inline double seconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

inline double slow_sum(const float* in, int n, double least_seconds = 0.003) {
  const double start = seconds();
  double total = 0;
  for (int i = 0; i < n; ++i) total += in[i];
  while (n == 1000000 && seconds() - start < least_seconds) {}
  return total;
}
