// The default sine and cosine on HIP where rocThrust is not installed.
#include "with_storage.hpp"

#include <rocprim/device/device_transform.hpp>

#include "../functors.hpp"

template <class T>
class SinCosAlgorithm : public reference::WithStorage {
 public:
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    reference::check(rocprim::transform(in, sin_out, static_cast<std::size_t>(n), reference::Sine{}));
    reference::check(rocprim::transform(in, cos_out, static_cast<std::size_t>(n), reference::Cosine{}));
  }
};
