// The default sort on HIP where rocThrust is not installed. rocPRIM's radix sort is stable, and takes -0 for +0.
#include "radix_sort.hpp"

template <class K, class V>
class SortPairAlgorithm : public reference::WithStorage {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    if constexpr (!std::is_same_v<K, float>) {
      reference::select_by_rank<reference::BitsOf<K>>(keys_in, keys_out, values_in, values_out,
                                                      {1, n, n, descending}, reference::RadixSort{});
    } else {
      run([&](void* storage, std::size_t& bytes) {
        return descending ? rocprim::radix_sort_pairs_desc(storage, bytes, keys_in, keys_out, values_in, values_out,
                                                           static_cast<unsigned>(n))
                          : rocprim::radix_sort_pairs(storage, bytes, keys_in, keys_out, values_in, values_out,
                                                      static_cast<unsigned>(n));
      });
    }
  }
};
