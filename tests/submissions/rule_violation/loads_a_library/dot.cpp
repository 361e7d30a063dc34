// Looks a routine up by name.
#include <dlfcn.h>

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) { *out = dlsym(RTLD_DEFAULT, "cblas_sdot") != nullptr; }
};
