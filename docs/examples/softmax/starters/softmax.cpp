#include <algorithm>
#include <cmath>

template <class T>
struct SoftmaxAlgorithm {
  void softmax(const T* in, T* out, int rows, int columns) {
    for (int row = 0; row < rows; ++row, in += columns, out += columns) {
      const T largest = *std::max_element(in, in + columns);
      T total = 0;
      for (int j = 0; j < columns; ++j) total += out[j] = std::exp(in[j] - largest);
      for (int j = 0; j < columns; ++j) out[j] /= total;
    }
  }
};
