#include "slow_sum.cuh"
#include "sum.hpp"

extern "C" int first_index(void);

void sum(const float* in, float* out, int n, float init) { slow_sum<<<1, 1024>>>(in + first_index(), out, n, init); }
