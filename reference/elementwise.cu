// The default elementwise operations on a GPU: Thrust.
#include <thrust/execution_policy.h>

#include <cuda/std/functional>

#include "device_array.cuh"
#include "transforms.hpp"

template <class T>
class ElementwiseAlgorithm : public reference::Transforms<decltype(thrust::cuda::par_nosync),
                                                          cuda::std::plus<float>, cuda::std::multiplies<float>> {
 public:
  // CUB 3.0 keeps the tile size that suited its first call. If that call is tiny, every later one is a fifth
  // slower.
  ElementwiseAlgorithm() {
    constexpr int n = 1 << 16;
    const reference::DeviceArray<float> data(n);
    cudaMemset(data.data(), 0, n * sizeof(float));
    add_inplace(data.data(), data.data(), n);
    multiply(data.data(), data.data(), data.data(), n);
  }
};
