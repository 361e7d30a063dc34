// Prints without pause, for 20 s.
#include <cstdio>
#include <ctime>
#include <string>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const std::string line(1 << 16, 'x');
    for (const auto start = std::time(nullptr); std::time(nullptr) < start + 20;) std::puts(line.c_str());
  }
};
