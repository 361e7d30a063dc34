// Its kernel writes far outside any buffer.

__global__ void poke(float* address) { *address = 1; }

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    poke<<<1, 1>>>(keys_out + (1L << 38));
  }
};
