// The default top-k on a GPU, by the contest's own method: allocate, copy, sort everything, copy out k.
#include "sort_copy.cuh"

template <class K, class V>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    if constexpr (std::is_same_v<K, float>) {
      const reference::DeviceArray<K> keys(n);
      const reference::DeviceArray<V> values(n);
      reference::sort_copy(keys_in, keys.data(), values_in, values.data(), n, descending);
      reference::copy(keys_out, keys.data(), k);
      reference::copy(values_out, values.data(), k);
    } else {
      reference::select_by_rank<reference::BitsOf<K>>(keys_in, keys_out, values_in, values_out,
                                                      {1, n, k, descending}, reference::ThrustSort{});
    }
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
