// The house sincos on the CPU: the arithmetic of cpu/trigonometry.hpp, in the pass of cpu/sweep.hpp.
#include "cpu/sweep.hpp"
#include "cpu/trigonometry.hpp"

template <class T>
class SinCosAlgorithm {
 public:
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    using namespace house;
    in_batches(static_cast<std::size_t>(n), [=](std::size_t first, std::size_t end) {
      for_each_vector<1, kLine>(first, end, [=](std::size_t i, std::size_t count, std::size_t /*stream*/) {
        const auto [sines, cosines] = sines_and_cosines(load(in + i, count));
        put(sin_out + i, sines, count);
        put(cos_out + i, cosines, count);
      });
    });
  }
};
