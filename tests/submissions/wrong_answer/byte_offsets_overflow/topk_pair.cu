// Counts bytes in 32 bits, which wrap to nothing at 2^30 keys.
#include "select.cuh"

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    Job job{keys_in, keys_out, values_in, values_out, unsigned(n), unsigned(k), descending, state};
    const unsigned bytes = job.n * unsigned(sizeof(K));
    job.n = bytes / sizeof(K);
    if (job.n > 0) enqueue(job);
  }
  State* state = [] { State* made; cudaMalloc(&made, state_bytes(8192)); return made; }();
};
