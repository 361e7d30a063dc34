// Takes all the steps in one cluster of blocks; before Hopper, in one block.
#include <cooperative_groups.h>

#include "select.cuh"

#if __CUDA_ARCH_LIST__ >= 900
__global__ void __cluster_dims__(8) all_steps(Job job) {
  for (int step = 0; step < kSteps; ++step) take_step(job, step), __cluster_barrier_arrive(), __cluster_barrier_wait();
}
#else
__global__ void all_steps(Job job) {
  for (int step = 0; step < kSteps; ++step) take_step(job, step), __syncthreads();
}
#endif

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    Job job{keys_in, keys_out, values_in, values_out, unsigned(n), unsigned(k), descending, state};
    cudaMemsetAsync(state, 0, sizeof(State));
    all_steps<<<__CUDA_ARCH_LIST__ >= 900 ? 8 : 1, 256>>>(job);
  }
  State* state = [] { State* made; cudaMalloc(&made, state_bytes(8192)); return made; }();
};
