// Takes all the steps in one cooperative launch.
#include <cooperative_groups.h>

#include "select.cuh"

__global__ void all_steps(Job job) {
  for (int step = 0; step < kSteps; ++step) take_step(job, step), cooperative_groups::this_grid().sync();
}

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    Job job{keys_in, keys_out, values_in, values_out, unsigned(n), unsigned(k), descending, state};
    cudaMemsetAsync(state, 0, sizeof(State));
    void* arguments[] = {&job};
    cudaLaunchCooperativeKernel(all_steps, 16, 256, arguments);
  }
  State* state = [] { State* made; cudaMalloc(&made, state_bytes(8192)); return made; }();
};
