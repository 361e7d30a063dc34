// The default implementation. Written over the primitives, it runs on every back end.
#include <opjudge/primitives.hpp>

template <class T>
struct TemplateAlgorithm {
  void run(const T* in, T* out, int n) {
    opjudge::for_each(n, [=] OPJUDGE_HD(std::size_t i) { out[i] = in[i] * in[i]; });
  }
};
