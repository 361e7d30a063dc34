// The same entry on a GPU, by way of the host.
#define SortPairAlgorithm OnHost
#include "sort_pair.cpp"
#undef SortPairAlgorithm

template <class K, class V>
struct SortPairAlgorithm {
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    std::vector<K> keys(2 * n);
    std::vector<V> values(2 * n);
    cudaMemcpy(&keys[0], keys_in, n * sizeof(K), cudaMemcpyDefault);
    cudaMemcpy(&values[0], values_in, n * sizeof(V), cudaMemcpyDefault);
    OnHost<K, V>().sort(&keys[0], &keys[n], &values[0], &values[n], n, descending);
    cudaMemcpy(keys_out, &keys[n], n * sizeof(K), cudaMemcpyDefault);
    cudaMemcpy(values_out, &values[n], n * sizeof(V), cudaMemcpyDefault);
  }
};
