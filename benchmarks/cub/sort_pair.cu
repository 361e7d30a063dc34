// CUB's radix sort with its memory kept between calls: the mark for the house sort.
#include <thrust/device_vector.h>

#include <cub/device/device_radix_sort.cuh>

template <class K, class V>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    std::size_t bytes = 0;
    const auto call = [&](void* memory) {
      if (descending) {
        cub::DeviceRadixSort::SortPairsDescending(memory, bytes, keys_in, keys_out, values_in, values_out, n);
      } else {
        cub::DeviceRadixSort::SortPairs(memory, bytes, keys_in, keys_out, values_in, values_out, n);
      }
    };
    call(nullptr);
    if (bytes > memory_.size()) memory_ = thrust::device_vector<char>(bytes);
    call(memory_.data().get());
  }

 private:
  thrust::device_vector<char> memory_;
};
