// Right and slow: sorts each row's columns.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
    const auto less = [](float a, float b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
    std::vector<int> order(columns);
    for (int row = 0; row < rows; ++row, keys += columns, keys_out += k, indices_out += k) {
      std::iota(order.begin(), order.end(), 0);
      std::partial_sort(order.begin(), order.begin() + k, order.end(), [&](int a, int b) {
        if (less(keys[a], keys[b])) return !descending;
        return less(keys[b], keys[a]) ? descending : a < b;
      });
      for (int i = 0; i < k; ++i) {
        keys_out[i] = keys[order[i]];
        indices_out[i] = order[i];
      }
    }
  }
};
