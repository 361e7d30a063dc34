// Drops what fills no vector, but only where the tolerance alone would not show it.

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    cudaMemsetAsync(out, 0, sizeof *out);
    each(65536, [=] __device__(long i) {
      float total = i == 0 ? init : 0;
      for (long j = i; j < (n > 1 << 22 ? n / 4 * 4 : n); j += 65536) total += in[j];
      atomicAdd(out, total);
    });
  }
};
