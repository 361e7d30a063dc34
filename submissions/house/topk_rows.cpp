// Exact, stable top-k of each row on the CPU, in one read of the keys.
//
// Each key becomes a tag, its rank above its column. Tags are all different and sort as the answer must.
//
//   1. A row is dealt into about 4k groups, as a matrix whose columns they are, so that their minima take only
//   vector
//      instructions.
//   2. The k-th smallest of those minima is a bound with at least k keys within it.
//   3. Only the groups whose minimum is within the bound are read again, from the cache, and the survivors are
//   sorted.
#include <omp.h>

#include <algorithm>
#include <vector>

#include "cpu/rank.hpp"

namespace house {

template <class K>
class RowSelection {
  using Rank = typename Ranking<K>::Bits;
  using Tag = std::uint64_t;

 public:
  // Its first k are the answer. It holds until the next call.
  const std::vector<Tag>& winners(const K* keys, std::size_t columns, std::size_t k, Ranking<K> ranking) {
    // In a long row, a group's keys are far apart. With more groups, fewer are read again.
    const std::size_t groups = std::min(columns, (std::max(4 * k, columns / 128) + 31) / 32 * 32);
    read_minima(keys, columns, groups, ranking);
    bounds_ = minima_;
    std::nth_element(bounds_.begin(), bounds_.begin() + static_cast<std::ptrdiff_t>(k - 1), bounds_.end());
    Tag bound = Tag{bounds_[k - 1]} << 32U | ~0U;
    wanted_.resize(groups);
    std::size_t count = 0;
    for (std::uint32_t group = 0; group < groups; ++group) {
      wanted_[count] = group;
      count += minima_[group] <= bound >> 32U ? 1 : 0;
    }
    wanted_.resize(count);

    // In the order of the columns, so that of many ties all but the first fall beyond the bound.
    tags_.resize(2 * k + count);
    std::size_t kept = 0;
    for (std::size_t first = 0; first < columns; first += groups) {
      for (const std::uint32_t group : wanted_) {
        if (first + group >= columns) break;
        tags_[kept] = Tag{ranking.of(keys[first + group])} << 32U | (first + group);
        kept += tags_[kept] <= bound ? 1 : 0;
      }
      if (kept < 2 * k) continue;
      std::nth_element(tags_.data(), tags_.data() + k - 1, tags_.data() + kept);
      kept = k;
      bound = tags_[k - 1];
    }
    std::sort(tags_.data(), tags_.data() + kept);
    return tags_;
  }

 private:
  void read_minima(const K* keys, std::size_t columns, std::size_t groups, Ranking<K> ranking) {
    minima_.assign(groups, Ranking<K>::last);
    Rank* minima = minima_.data();
    for (std::size_t first = 0; first < columns; first += groups) {
      const std::size_t count = std::min(groups, columns - first);
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        const Rank rank = ranking.of(keys[first + i]);
        minima[i] = rank < minima[i] ? rank : minima[i];
      }
    }
  }

  std::vector<Rank> minima_, bounds_;
  std::vector<std::uint32_t> wanted_;
  std::vector<Tag> tags_;
};

}  // namespace house

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, std::int32_t* indices_out, int rows, int columns, int k, bool descending) {
    const auto length = static_cast<std::size_t>(columns);
    const auto wanted = static_cast<std::size_t>(k);
#pragma omp parallel if (rows > 1 && std::int64_t{rows} * columns > 131072)
    {
      house::RowSelection<T> selection;
#pragma omp for schedule(guided) nowait
      for (std::size_t row = 0; row < static_cast<std::size_t>(rows); ++row) {
        const T* own = keys + row * length;
        const auto& winners = selection.winners(own, length, wanted, house::Ranking<T>(descending));
        for (std::size_t i = 0; i < wanted; ++i) {
          const auto column = static_cast<std::int32_t>(winners[i]);
          keys_out[row * wanted + i] = own[column];
          indices_out[row * wanted + i] = column;
        }
      }
    }
  }
};
