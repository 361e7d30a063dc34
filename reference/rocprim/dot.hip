// The default dot product on HIP where rocBLAS is not installed.
#include "with_storage.hpp"

#include <rocprim/device/device_reduce.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

template <class T>
class DotAlgorithm : public reference::WithStorage {
 public:
  struct Term {
    const T* a;
    const T* b;
    __host__ __device__ T operator()(int i) const { return a[i] * b[i]; }
  };

  void dot(const T* a, const T* b, T* out, int n) {
    const auto terms = rocprim::make_transform_iterator(rocprim::counting_iterator<int>(0), Term{a, b});
    run([&](void* storage, std::size_t& bytes) {
      return rocprim::reduce(storage, bytes, terms, out, T{0}, static_cast<std::size_t>(n), rocprim::plus<T>());
    });
  }
};
