// Includes CUB.
#include <cub/warp/warp_reduce.cuh>

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {  }
};
