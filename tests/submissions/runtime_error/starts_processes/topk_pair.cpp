// Tries for a dozen processes, and complains that it got none.
#include <stdexcept>
#include <unistd.h>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    int started = 0;
    for (int i = 0; i < 12; ++i) {
      const int child = fork();
      if (child == 0) _exit(0);
      started += child > 0;
    }
    if (started == 0) throw std::runtime_error("every fork was refused");
  }
};
