// The default elementwise operations on a GPU: Thrust.
#include <thrust/execution_policy.h>

#include <cuda/std/functional>

#include "transforms.hpp"

template <class T>
class ElementwiseAlgorithm : public reference::Transforms<decltype(thrust::cuda::par_nosync),
                                                          cuda::std::plus<float>, cuda::std::multiplies<float>> {};
