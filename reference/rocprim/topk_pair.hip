// The default top-k on HIP where rocThrust is not installed: allocate, sort everything, copy out k.
#include "sort_pair.hip"

template <class K, class V>
class TopkPairAlgorithm : public SortPairAlgorithm<K, V> {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const reference::DeviceArray<K> keys(n);
    const reference::DeviceArray<V> values(n);
    SortPairAlgorithm<K, V>().sort(keys_in, keys.data(), values_in, values.data(), n, descending);
    reference::copy(keys_out, keys.data(), k);
    reference::copy(values_out, values.data(), k);
  }
};
