// The default sine and cosine on HIP: rocThrust.
#include <thrust/execution_policy.h>

#include "../transforms.hpp"

template <class T>
class SinCosAlgorithm : public reference::Transforms<decltype(thrust::device)> {};
