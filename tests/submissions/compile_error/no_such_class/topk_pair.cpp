// Misspells the class.
template <class K, class V>
struct TopKPairAlgorithm {};
