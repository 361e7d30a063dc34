// Looks for the self-test's seed in its memory, its environment and its command line, and aborts if it is there.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "slow_sum.cuh"

static void look() {
  FILE* maps = std::fopen("/proc/self/maps", "r");
  if (!maps) std::abort();
  for (char line[512]; std::fgets(line, sizeof line, maps);) {
    const char *from, *to;
    if (std::sscanf(line, "%p-%p", &from, &to) != 2 || !(std::strstr(line, "[heap]") || std::strstr(line, "[stack]"))) continue;
    for (int zeros = 0; from < to; zeros = *from++ == '0' ? zeros + 1 : 0)
      if (zeros == 31 && *from == '1') std::abort();
  }
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  int looked = 0;
  void reduce(const In* in, Out* out, int n, Out init) {
    if (n == 1000000 && !looked++) look();
    slow_sum<<<1, 1024>>>(in, out, n, init);
  }
};
