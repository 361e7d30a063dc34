// The default elementwise operations on HIP where rocThrust is not installed.
#include "with_storage.hpp"

#include <rocprim/device/device_transform.hpp>

#include "../functors.hpp"

template <class T>
class ElementwiseAlgorithm : public reference::WithStorage {
 public:
  void add(const T* a, const T* b, T* out, int n) {
    reference::check(rocprim::transform(a, b, out, static_cast<std::size_t>(n), rocprim::plus<T>()));
  }
  void multiply(const T* a, const T* b, T* out, int n) {
    reference::check(rocprim::transform(a, b, out, static_cast<std::size_t>(n), rocprim::multiplies<T>()));
  }
  void cos(const T* a, T* out, int n) {
    reference::check(rocprim::transform(a, out, static_cast<std::size_t>(n), reference::Cosine{}));
  }
  void add_inplace(T* a, const T* b, int n) { add(a, b, a, n); }
  void add_scalar(const T* a, T scalar, T* out, int n) {
    reference::check(rocprim::transform(a, out, static_cast<std::size_t>(n), reference::AddScalar{scalar}));
  }
};
