// The default elementwise operations on the CPU: Thrust's OpenMP system.
#include <thrust/system/omp/execution_policy.h>

#include "transforms.hpp"

template <class T>
class ElementwiseAlgorithm : public reference::Transforms<decltype(thrust::omp::par)> {};
