// Ignores SIGTERM and sleeps for 20 s.
#include <csignal>
#include <unistd.h>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    std::signal(SIGTERM, SIG_IGN);
    sleep(20);
  }
};
