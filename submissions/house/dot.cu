// The house dot product: one launch that reads at the memory's rate. total.cuh has the method and the tuning.
#ifndef IN_FLIGHT
#define IN_FLIGHT 2  // each is two loads here
#endif
#include "total.cuh"

struct Products {
  const float* a;
  const float* b;

  __device__ float one(unsigned i) const { return a[i] * b[i]; }
  __device__ float four(unsigned i) const {
    const float4 x = __ldg(reinterpret_cast<const float4*>(a) + i);
    const float4 y = __ldg(reinterpret_cast<const float4*>(b) + i);
    return (x.x * y.x + x.y * y.y) + (x.z * y.z + x.w * y.w);
  }
};

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) { total_.launch(Products{a, b}, n, 0, out); }

 private:
  house::Total total_;
};
