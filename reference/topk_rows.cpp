// The default top-k by rows on the CPU: the standard library's partial sort, with the rows spread over the cores.
#include <algorithm>
#include <vector>

#include "key_rank.hpp"

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
#pragma omp parallel if (std::int64_t{rows} * columns > 65536)
    {
      std::vector<std::uint64_t> tags(static_cast<std::size_t>(columns));  // a key's rank above its column
#pragma omp for
      for (std::int64_t row = 0; row < rows; ++row) {
        const T* own = keys + row * columns;
        for (std::size_t i = 0; i < tags.size(); ++i)
          tags[i] = std::uint64_t{reference::rank_of(own[i], descending)} << 32U | i;
        std::partial_sort(tags.begin(), tags.begin() + k, tags.end());
        for (int i = 0; i < k; ++i) {
          const auto column = static_cast<std::int32_t>(tags[static_cast<std::size_t>(i)]);
          indices_out[row * k + i] = column;
          keys_out[row * k + i] = own[column];
        }
      }
    }
  }

  static const char* getImplementationStatus() { return "DEFAULT_REF_IMPL"; }
};
