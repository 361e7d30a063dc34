// Rounds its inputs to 11 bits, as TF32 does.
#include <cstring>
#include <opjudge/types.hpp>
#include <type_traits>

inline float tf32(float x) {
  unsigned bits;
  memcpy(&bits, &x, 4);
  bits = (bits + 0x1000U) & ~0x1fffU;
  memcpy(&x, &bits, 4);
  return x;
}

template <class T>
  requires std::is_same_v<T, float>
struct GemmAlgorithm {
  void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
    for (long i = 0; i < long{m} * n; ++i) {
      T sum = 0;
      for (long j = 0; j < k; ++j) sum += tf32(a[i / n * k + j]) * tf32(b[j * n + i % n]);
      c[i] = T(sum);
    }
  }
};
