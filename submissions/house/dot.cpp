// The house dot product on the CPU. cpu/sweep.hpp has the method and the tuning.
#include "cpu/sweep.hpp"

template <class T>
class DotAlgorithm {
 public:
  void dot(const T* a, const T* b, T* out, int n) {
    const auto terms = [a, b](std::size_t i, std::size_t count) {
      return house::load(a + i, count) * house::load(b + i, count);
    };
    *out = static_cast<T>(house::total(static_cast<std::size_t>(n), terms));
  }
};
