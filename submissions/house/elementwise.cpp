// The house elementwise operations on the CPU. Outputs are streamed, which spares the memory a read of each line.
// cpu/sweep.hpp has the rest of the tuning.
#ifndef CHAINS
#define CHAINS 4  // vectors whose cosines are taken at once; more would not fit in 16 registers
#endif
#ifndef AHEAD
#define AHEAD 512  // elements; behind that much arithmetic the processor issues too few loads by itself
#endif

#include "cpu/sweep.hpp"
#include "cpu/trigonometry.hpp"

namespace house {

class Elementwise {
 public:
  static void add(const float* a, const float* b, float* out, int n) {
    each<STREAMS / 2, RUN>(
        n, [=](Index i, Index count) { put(out + i, load(a + i, count) + load(b + i, count), count); });
  }
  static void multiply(const float* a, const float* b, float* out, int n) {
    each<STREAMS / 2, RUN>(
        n, [=](Index i, Index count) { put(out + i, load(a + i, count) * load(b + i, count), count); });
  }
  static void add_scalar(const float* a, float scalar, float* out, int n) {
    each<STREAMS, RUN>(n, [=](Index i, Index count) { put(out + i, load(a + i, count) + scalar, count); });
  }
  // The line has just been read, so here an ordinary store costs nothing more.
  static void add_inplace(float* a, const float* b, int n) {
    each<STREAMS / 2, kLine>(
        n, [=](Index i, Index count) { store(a + i, load(a + i, count) + load(b + i, count), count); });
  }

  static void cos(const float* a, float* out, int n) {
    each<STREAMS / 2, RUN, CHAINS * kLanes>(n, [=](Index first, Index count) {
      for (Index i = 0; i < CHAINS * kLanes; i += kLine) __builtin_prefetch(a + first + AHEAD + i);
      const auto part = [=](Index v) { return std::min(kLanes, count - v * kLanes); };
      Floats x[CHAINS];
      unrolled<CHAINS>(
          [&](Index v) { x[v] = v * kLanes < count ? load(a + first + v * kLanes, part(v)) : Floats{}; });
      take_cosines(x);
      unrolled<CHAINS>([&](Index v) {
        if (v * kLanes < count) put(out + first + v * kLanes, x[v], part(v));
      });
    });
  }

 private:
  using Index = std::size_t;

  template <Index kStreams, Index kRun, Index kStep = kLanes, class Work>
  static void each(int n, Work work) {
    in_batches(static_cast<Index>(n), [=](Index first, Index end) __attribute__((flatten)) {
      for_each_vector<kStreams, kRun, kStep>(first, end,
                                             [=](Index i, Index count, Index /*stream*/) { work(i, count); });
    });
  }
};

}  // namespace house

template <class T>
class ElementwiseAlgorithm : public house::Elementwise {};
