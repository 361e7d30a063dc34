// The elementwise and sincos defaults, which are the same Thrust calls on every back end.
#pragma once

#include <thrust/for_each.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

#include "functors.hpp"

namespace reference {

struct SineAndCosine {
  const float* in;
  float* sines;
  float* cosines;
  OPJUDGE_HD void operator()(int i) const { sincosf(in[i], sines + i, cosines + i); }
};

// Thrust takes its fastest path only for functors that it knows, so the back end names them.
template <class Policy, class Plus = thrust::plus<float>, class Times = thrust::multiplies<float>>
class Transforms {
 public:
  void add(const float* a, const float* b, float* out, int n) {
    thrust::transform(Policy{}, a, a + n, b, out, Plus{});
  }
  void multiply(const float* a, const float* b, float* out, int n) {
    thrust::transform(Policy{}, a, a + n, b, out, Times{});
  }
  void cos(const float* a, float* out, int n) { thrust::transform(Policy{}, a, a + n, out, Cosine{}); }
  void add_inplace(float* a, const float* b, int n) { add(a, b, a, n); }
  void add_scalar(const float* a, float scalar, float* out, int n) {
    thrust::transform(Policy{}, a, a + n, out, AddScalar{scalar});
  }

  void sincos(const float* in, float* sin_out, float* cos_out, int n) {
    thrust::for_each_n(Policy{}, thrust::counting_iterator<int>(0), n, SineAndCosine{in, sin_out, cos_out});
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};

}  // namespace reference
