// Keeps its device memory from call to call.
#include "select.cuh"

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    Job job{keys_in, keys_out, values_in, values_out, unsigned(n), unsigned(k), descending, state};
    enqueue(job);
  }
  State* state = [] { State* made; cudaMalloc(&made, state_bytes(8192)); return made; }();
};
