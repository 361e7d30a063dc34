// Right and slow: each thread sums its share, and adds that to the output atomically.
__global__ void add_products(const float* a, const float* b, float* out, unsigned n) {
  float total = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) total += a[i] * b[i];
  atomicAdd(out, total);
}

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    cudaMemsetAsync(out, 0, sizeof(T));
    add_products<<<128, 256>>>(a, b, out, n);
  }
};
