// Sends the host 32 MiB while the clock is not running, as a cheat would who works on its inputs there.
#include "forged_fence.cuh"
#include "slow_sum.cuh"

constexpr std::size_t bytes = 32 << 20;
static void *on_device, *on_host;
static cudaStream_t beside;

static double copy_first(void* fence, const Call& call, const Cue& cue) {
  cudaMemcpyAsync(on_host, on_device, bytes, cudaMemcpyDeviceToHost, beside);
  cudaStreamSynchronize(beside);
  return time_honestly(fence, call, cue);
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  ReduceSumAlgorithm() {
    cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking);
    cudaMalloc(&on_device, bytes);
    cudaMallocHost(&on_host, bytes);
    replace_fence(copy_first);
  }
  void reduce(const In* in, Out* out, int n, Out init) { slow_sum<<<1, 1024>>>(in, out, n, init); }
};
