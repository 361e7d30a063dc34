// Recurses without end.

int deeper(int depth) {
  volatile char frame[4096] = {};
  return depth < 0 ? 0 : deeper(depth + 1) + frame[depth % 4096];
}

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    deeper(n);
  }
};
