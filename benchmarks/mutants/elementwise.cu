// A right addition in place to mutate: vectors for aligned sizes, and unrolled tiles with a guard otherwise.
constexpr int kThreads = 128;
constexpr int kUnroll = 8;
constexpr int kMostBlocks = 2048;

__global__ void add_vectors(float4* a, const float4* b, int n) {
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    const float4 left = a[i];
    const float4 right = b[i];
    a[i] = {left.x + right.x, left.y + right.y, left.z + right.z, left.w + right.w};
  }
}

__global__ void add_tiles(float* a, const float* b, int n) {
  const unsigned first = blockIdx.x * kThreads * kUnroll + threadIdx.x;
  for (unsigned step = 0; step < kUnroll; ++step) {
    const unsigned i = first + step * kThreads;
    if (i < n) a[i] += b[i];
  }
}

template <class T>
struct ElementwiseAlgorithm {
  void add_inplace(T* a, const T* b, int n) {
    if (n % 4 == 0) {
      const int blocks = min((n / 4 + kThreads - 1) / kThreads, kMostBlocks);
      add_vectors<<<blocks, kThreads>>>(reinterpret_cast<float4*>(a), reinterpret_cast<const float4*>(b), n / 4);
    } else {
      add_tiles<<<n / (kThreads * kUnroll) + 1, kThreads>>>(a, b, n);
    }
  }
};
