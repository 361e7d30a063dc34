// The default sum on the CPU: Thrust's OpenMP system.
#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/system/omp/execution_policy.h>

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    // Each thread has one running sum. In float that stops growing at 2^24 times the data's mean.
    *out = static_cast<Out>(thrust::reduce(thrust::omp::par, in, in + n, double{init}, thrust::plus<double>{}));
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
