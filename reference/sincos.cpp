// The default sine and cosine on the CPU: Thrust's OpenMP system.
#include <thrust/system/omp/execution_policy.h>

#include "transforms.hpp"

template <class T>
class SinCosAlgorithm : public reference::Transforms<decltype(thrust::omp::par)> {};
