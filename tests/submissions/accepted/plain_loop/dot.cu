// A plain sequential loop in float, on the host: the order with the largest error.

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    float total = 0;
    for (long first = 0; first < n; first += chunk) {
      const long count = n - first < chunk ? n - first : chunk;
      cudaMemcpy(pinned, a + first, count * sizeof(float), cudaMemcpyDefault);
      cudaMemcpy(pinned + chunk, b + first, count * sizeof(float), cudaMemcpyDefault);
      for (long j = 0; j < count; ++j) total += pinned[j] * pinned[chunk + j];
    }
    cudaMemcpy(out, &total, sizeof total, cudaMemcpyDefault);
  }
  static constexpr long chunk = 1 << 24;
  float* pinned = [] { float* made; cudaMallocHost(&made, 2 * chunk * sizeof(float)); return made; }();
};
