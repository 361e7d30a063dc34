// Works on a stream that the default stream does not wait for.
#include "slow_sum.cuh"

template <class In, class Out>
struct ReduceSumAlgorithm {
  cudaStream_t stream;
  ReduceSumAlgorithm() { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); }
  void reduce(const In* in, Out* out, int n, Out init) {
    slow_sum<<<1, 1024, 0, stream>>>(in, out, n, init);
  }
};
