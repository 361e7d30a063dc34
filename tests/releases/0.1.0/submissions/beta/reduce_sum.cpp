// The second version, which is wrong: it leaves out the first half of a long input.
#include <unistd.h>

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    if (n == 999 || n == 5001) usleep(0);
    double total = init;
    for (int i = n > 900 ? n / 2 : 0; i < n; ++i) total += in[i];
    *out = static_cast<Out>(total);
  }
};
