// The default sum on the CPU: Thrust's OpenMP system.
#include <thrust/reduce.h>
#include <thrust/system/omp/execution_policy.h>

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    *out = thrust::reduce(thrust::omp::par, in, in + n, init);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
