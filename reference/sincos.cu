// The default sine and cosine on a GPU: Thrust.
#include <thrust/execution_policy.h>

#include "transforms.hpp"

template <class T>
class SinCosAlgorithm : public reference::Transforms<decltype(thrust::cuda::par_nosync)> {};
