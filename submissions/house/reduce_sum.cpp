// The house sum on the CPU. cpu/sweep.hpp has the method and the tuning.
#include "cpu/sweep.hpp"

template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    const auto terms = [in](std::size_t i, std::size_t count) { return house::load(in + i, count); };
    *out = static_cast<Out>(init + house::total(static_cast<std::size_t>(n), terms));
  }
};
