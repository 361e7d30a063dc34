// The default top-k by rows on HIP where rocThrust is not installed: one sort of all keys, by row and then by rank.
#include "radix_sort.hpp"

template <class T>
class TopkRowsAlgorithm : public reference::WithStorage {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
    reference::select_by_rank<std::uint64_t, T, std::int32_t>(
        keys, keys_out, nullptr, indices_out, {rows, columns, k, descending}, reference::RadixSort{});
  }
};
