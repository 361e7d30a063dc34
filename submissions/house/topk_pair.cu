// The house top-k. Its kernels are in topk/, and other projects can include them as <opjudge/house/topk/topk.cuh>.
#include "topk/topk.cuh"

template <class K, class V>
  requires std::is_same_v<V, std::uint32_t>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    topk_(keys_in, keys_out, values_in, values_out, n, k, descending);
  }

 private:
  house::Topk<K> topk_;
};
