// A right GEMM to mutate: whole tiles for aligned sides, dot products for narrow b, and clipped panels otherwise.
constexpr int kTile = 32;
constexpr int kRows = 4;
constexpr int kNarrow = 6;
constexpr int kPanelDepth = 192;
constexpr int kPanelWidth = 320;

inline int min(int x, int y) { return x < y ? x : y; }

inline void by_tiles(const float* a, const float* b, float* c, int m, int n, int k) {
  for (int row = 0; row < m; row += kRows) {
    for (int column = 0; column < n; column += kTile) {
      float sums[kRows][kTile] = {};
      for (int depth = 0; depth < k; depth += 2) {
        for (int i = 0; i < kRows; ++i) {
          const float* pair = a + (row + i) * k + depth;
          const float* line = b + depth * n + column;
          for (int j = 0; j < kTile; ++j) sums[i][j] += pair[0] * line[j] + pair[1] * line[n + j];
        }
      }
      for (int i = 0; i < kRows; ++i) {
        for (int j = 0; j < kTile; ++j) c[(row + i) * n + column + j] = sums[i][j];
      }
    }
  }
}

inline void by_dots(const float* a, const float* b, float* c, int m, int n, int k) {
  for (int element = 0; element < m * n; ++element) {
    const float* row = a + element / n * k;
    const float* column = b + element % n;
    float even = 0;
    float odd = 0;
    for (int depth = 0; depth + 1 < k; depth += 2) {
      even += row[depth] * column[depth * n];
      odd += row[depth + 1] * column[(depth + 1) * n];
    }
    if (k % 2 == 1) even += row[k - 1] * column[(k - 1) * n];
    c[element] = even + odd;
  }
}

inline void by_panels(const float* a, const float* b, float* c, int m, int n, int k) {
  for (int element = 0; element < m * n; ++element) c[element] = 0;
  for (int top = 0; top < k; top += kPanelDepth) {
    const int bottom = min(top + kPanelDepth, k);
    for (int left = 0; left < n; left += kPanelWidth) {
      const int width = min(kPanelWidth, n - left);
      for (int row = 0; row < m; ++row) {
        for (int depth = top; depth < bottom; ++depth) {
          const float factor = a[row * k + depth];
          for (int j = 0; j < width; ++j) c[row * n + left + j] += factor * b[depth * n + left + j];
        }
      }
    }
  }
}

template <class T>
struct GemmAlgorithm;

template <>
struct GemmAlgorithm<float> {
  void gemm(const float* a, const float* b, float* c, int m, int n, int k) {
    if (m % kRows == 0 && n % kTile == 0 && k % 2 == 0) {
      by_tiles(a, b, c, m, n, k);
    } else if (n <= kNarrow) {
      by_dots(a, b, c, m, n, k);
    } else {
      by_panels(a, b, c, m, n, k);
    }
  }
};
