#include "slow_sum.cuh"

__device__ void add_all(const float* in, float* out, int n, float init) { add_up(in, out, n, init); }
