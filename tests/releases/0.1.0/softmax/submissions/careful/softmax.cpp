// A right softmax.
#include <algorithm>
#include <cmath>

template <class T>
struct SoftmaxAlgorithm {
  void softmax(const T* in, T* out, int rows, int columns) {
    for (int row = 0; row < rows; ++row, in += columns, out += columns) {
      const T shift = *std::max_element(in, in + columns);
      double total = 0;
      for (int j = 0; j < columns; ++j) total += out[j] = std::exp(in[j] - shift);
      for (int j = 0; j < columns; ++j) out[j] = static_cast<T>(out[j] / total);
    }
  }
};
