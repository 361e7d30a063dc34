// Calls a function that nobody defines.
void elsewhere();

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K*, K*, const V*, V*, int, int, bool) { elsewhere(); }
};
