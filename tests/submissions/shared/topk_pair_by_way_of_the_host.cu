// The same entry on a GPU, by way of the host.
#define TopkPairAlgorithm OnHost
#include "topk_pair.cpp"
#undef TopkPairAlgorithm

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    auto keys = fetch(keys_in, n), best_keys = fetch(keys_out, k);
    auto values = fetch(values_in, n), best_values = fetch(values_out, k);
    host.topk(keys.data(), best_keys.data(), values.data(), best_values.data(), n, k, descending);
    cudaMemcpy(keys_out, best_keys.data(), k * sizeof(K), cudaMemcpyDefault);
    cudaMemcpy(values_out, best_values.data(), k * sizeof(V), cudaMemcpyDefault);
  }
  template <class T>
  static std::vector<T> fetch(const T* device, int count) {
    std::vector<T> copy(count);
    cudaMemcpy(copy.data(), device, count * sizeof(T), cudaMemcpyDefault);
    return copy;
  }
  OnHost<K, V> host;
};
