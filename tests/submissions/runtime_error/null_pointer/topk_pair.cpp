// Writes through a null pointer.

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    static volatile int* volatile nowhere = nullptr;
    *nowhere = n;
  }
};
