// Lacks the last parameter.
template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K*, K*, const V*, V*, int, int) {}
};
