// Each thread adds 64 terms to the output atomically.

template <class Body>
__global__ void each_kernel(long n, Body body) {
  if (const long i = long{blockIdx.x} * 256 + threadIdx.x; i < n) body(i);
}
template <class Body>
void each(long n, Body body) { each_kernel<<<n / 256 + 1, 256>>>(n, body); }

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    cudaMemsetAsync(out, 0, sizeof *out);
    const long threads = n / 64 + 1;
    each(threads, [=] __device__(long i) {
      float total = i == 0 ? 0 : 0;
      for (long j = i; j < n; j += threads) total += a[j] * b[j];
      atomicAdd(out, total);
    });
  }
};
