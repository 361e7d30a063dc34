// The default sort on the CPU: Thrust's OpenMP system.
#include "sort_copy.hpp"

template <class K, class V>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    reference::sort_copy(keys_in, keys_out, values_in, values_out, n, n, descending);
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
