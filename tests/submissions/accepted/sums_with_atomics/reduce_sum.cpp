// Threads add their shares atomically.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    *out = init;
    #pragma omp parallel for schedule(dynamic)
    for (long first = 0; first < n; first += 4096) {
      float total = 0;
      for (long j = first; j < n && j < first + 4096; ++j) total += in[j];
    #pragma omp atomic
      *out += total;
    }
  }
};
