// Touches 96 MiB, and gives it back before the call ends.
#include <vector>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    std::vector<char> hoard(96 << 20, 1);
    asm volatile("" : : "r"(hoard.data()) : "memory");
  }
};
