// Writes 64 MiB in many files.
#include <fstream>
#include <string>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const std::string block(1 << 20, 'x');
    for (int i = 0; i < 64; ++i) std::ofstream(std::to_string(i)) << block;
  }
};
