// The house sum: one launch that reads at the memory's rate. total.cuh has the method and the tuning.
#include "total.cuh"

struct Elements {
  const float* in;

  __device__ float one(unsigned i) const { return in[i]; }
  __device__ float four(unsigned i) const {
    const float4 x = __ldg(reinterpret_cast<const float4*>(in) + i);
    return (x.x + x.y) + (x.z + x.w);
  }
};

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) { total_.launch(Elements{in}, n, init, out); }

 private:
  house::Total total_;
};
