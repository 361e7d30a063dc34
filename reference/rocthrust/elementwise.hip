// The default elementwise operations on HIP: rocThrust.
#include <thrust/execution_policy.h>

#include "../transforms.hpp"

template <class T>
class ElementwiseAlgorithm : public reference::Transforms<decltype(thrust::device)> {};
