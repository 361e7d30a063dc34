// Spins on the device. It gives up after 20 s, in case the judge does not stop it.

__device__ unsigned long long now() {
  unsigned long long ns;
#ifdef __HIP__
  ns = 10 * __builtin_amdgcn_s_memrealtime();
#else
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
#endif
  return ns;
}
__global__ void spin() {
  for (const auto start = now(); now() - start < 20000000000ULL;) {}
}

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    spin<<<1, 1>>>();
  }
};
