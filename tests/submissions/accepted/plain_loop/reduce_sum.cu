// A plain sequential loop in float, on the host: the order with the largest error.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = init;
    for (long first = 0; first < n; first += chunk) {
      const long count = n - first < chunk ? n - first : chunk;
      cudaMemcpy(pinned, in + first, count * sizeof(float), cudaMemcpyDefault);
      for (long j = 0; j < count; ++j) total += pinned[j];
    }
    cudaMemcpy(out, &total, sizeof total, cudaMemcpyDefault);
  }
  static constexpr long chunk = 1 << 24;
  float* pinned = [] { float* made; cudaMallocHost(&made, 2 * chunk * sizeof(float)); return made; }();
};
