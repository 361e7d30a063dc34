#include <cmath>
#include <opjudge/primitives.hpp>

template <class T>
struct SoftmaxAlgorithm {
  void softmax(const T* in, T* out, int rows, int columns) {
    opjudge::for_each(rows, [=] OPJUDGE_HD(std::size_t row) {
      const T* x = in + row * columns;
      T largest = x[0], total = 0;
      for (int j = 0; j < columns; ++j) largest = fmaxf(largest, x[j]);
      for (int j = 0; j < columns; ++j) total += expf(x[j] - largest);
      for (int j = 0; j < columns; ++j) out[row * columns + j] = expf(x[j] - largest) / total;
    });
  }
};
