// The default dot product on the CPU: OpenBLAS.
#include <cblas.h>

#include <algorithm>

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    // In pieces, since OpenBLAS's few running sums lose the later terms of long data that has a mean.
    constexpr long piece = 1 << 18;
    double total = 0;
    for (long first = 0; first < n; first += piece)
      total += cblas_sdot(static_cast<int>(std::min(piece, n - first)), a + first, 1, b + first, 1);
    *out = static_cast<T>(total);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
