// A right fp8 GEMM to mutate: it widens the operands by their bits, and adds up stretches of k, in tiles for
// aligned sides and element by element otherwise.
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>

constexpr int kTile = 4;
constexpr int kStretch = 128;

inline int min(int x, int y) { return x < y ? x : y; }

inline float decoded(unsigned char bits) {
  const int exponent = bits / 8 % 16;
  const int mantissa = bits % 8;
  if (exponent == 15 && mantissa == 7) return __builtin_nanf("");
  const int units = exponent == 0 ? mantissa : (8 + mantissa) << (exponent - 1);
  return static_cast<float>(bits >= 128 ? -units : units) / 512;
}

inline float* widened(const opjudge::fp8* matrix, int size) {
  auto* wide = new float[size];
  for (int i = 0; i < size; ++i) wide[i] = decoded(matrix[i].bits);
  return wide;
}

inline float dot(const float* row, const float* column, int k) {
  float total = 0;
  for (int top = 0; top < k; top += kStretch) {
    float sum = 0;
    for (int depth = top; depth < min(top + kStretch, k); ++depth) sum += row[depth] * column[depth];
    total += sum;
  }
  return total;
}

inline void by_tiles(const float* a, const float* b, opjudge::bf16* c, int m, int n, int k) {
  for (int row = 0; row < m; row += kTile) {
    for (int column = 0; column < n; column += kTile) {
      float sums[kTile][kTile] = {};
      for (int depth = 0; depth < k; ++depth) {
        for (int i = 0; i < kTile; ++i) {
          for (int j = 0; j < kTile; ++j) sums[i][j] += a[(row + i) * k + depth] * b[(column + j) * k + depth];
        }
      }
      for (int i = 0; i < kTile; ++i) {
        for (int j = 0; j < kTile; ++j) c[(row + i) * n + column + j] = sums[i][j];
      }
    }
  }
}

template <class T>
struct GemmAlgorithm;

template <>
struct GemmAlgorithm<opjudge::fp8> {
  void gemm(const opjudge::fp8* narrow_a, const opjudge::fp8* narrow_b, opjudge::bf16* c, int m, int n, int k) {
    const float* a = widened(narrow_a, m * k);
    const float* b = widened(narrow_b, n * k);
    if (m % kTile == 0 && n % kTile == 0) {
      by_tiles(a, b, c, m, n, k);
    } else {
      for (int element = 0; element < m * n; ++element)
        c[element] = dot(a + element / n * k, b + element % n * k, k);
    }
    delete[] a;
    delete[] b;
  }
};
