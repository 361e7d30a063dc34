// Threads add their shares atomically.

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    *out = 0;
    #pragma omp parallel for schedule(dynamic)
    for (long first = 0; first < n; first += 4096) {
      float total = 0;
      for (long j = first; j < n && j < first + 4096; ++j) total += a[j] * b[j];
    #pragma omp atomic
      *out += total;
    }
  }
};
