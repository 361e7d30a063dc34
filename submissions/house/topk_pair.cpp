// Exact, stable top-k on the CPU in one read of the keys.
//
// Each key becomes a tag, its rank above its index. Tags are all different and sort as the answer must, so
// ties need no care after that, and the task is to find the k smallest tags.
//
//   1. Every thread reads its share once and keeps only the least rank of each chunk, with no branch on the data.
//   2. The chunks are pooled into about 4k groups. The k-th smallest of the groups' minima is a bound with at least
//      k keys under it, since each of those minima is one.
//   3. Only the chunks whose minimum is within the bound are read again, and the few survivors are sorted.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <thread>
#include <type_traits>
#include <vector>

#include "cpu/rank.hpp"
#include "cpu/vectors.hpp"

namespace house {

// Tuning.
constexpr std::size_t kStreams = 4;          // read side by side, because one alone leaves the memory idle
constexpr std::size_t kStreamKeys = 16384;   // long enough for the prefetcher to get ahead
constexpr std::size_t kLongestChunk = 1024;  // one page
constexpr std::size_t kShortestChunk = 64;
constexpr std::size_t kGroupsPerWinner = 4;        // then about 1.15 k chunks are read again
constexpr std::size_t kFewestForAThread = 131072;  // fewer keys take less time than waking it

// The least ranks of kStreams chunks that lie kStreamKeys apart. Ranking every key would cost more than fetching
// it, so they are compared as floats. A running sum shows whether a NaN, which comparisons miss, may be among them.
template <bool kDescending>
inline void read_streams(const float* keys, std::size_t chunk, std::uint32_t* minima) {
  const Ranking<float> ranking(kDescending);
  const auto better = [](auto a, auto b) { return kDescending ? (a > b ? a : b) : (a < b ? a : b); };
  Floats best[kStreams];
  Floats sums[kStreams] = {};
  for (std::size_t s = 0; s < kStreams; ++s) best[s] = load(keys + s * kStreamKeys);
  for (std::size_t i = 0; i < chunk; i += kLanes) {
    for (std::size_t s = 0; s < kStreams; ++s) {
      const Floats next = load(keys + s * kStreamKeys + i);
      best[s] = better(best[s], next);
      sums[s] += next;
    }
  }
  for (std::size_t s = 0; s < kStreams; ++s) {
    float winner = best[s][0];
    float sum = sums[s][0];
    for (std::size_t lane = 1; lane < kLanes; ++lane) {
      winner = better(winner, best[s][lane]);
      sum += sums[s][lane];
    }
    minima[s] = std::isnan(sum) ? ranking.least(keys + s * kStreamKeys, chunk) : ranking.of(winner);
  }
}

// Leaves the k smallest, with the greatest of them last.
template <class Tag>
void keep_smallest(std::vector<Tag>& tags, std::size_t k) {
  std::nth_element(tags.begin(), tags.begin() + static_cast<std::ptrdiff_t>(k - 1), tags.end());
  tags.resize(k);
}

// What one thread has read: for each chunk, its least rank above its first index. Kept between calls, so that its
// pages are touched only once, and aligned so that two threads never write one cache line.
template <class K>
struct alignas(64) Share {
  std::vector<typename Ranking<K>::Tag> chunks;
};

template <class K>
class Selection {
  using Rank = typename Ranking<K>::Bits;
  using Tag = typename Ranking<K>::Tag;
  static constexpr Tag kNoTag = Tag{Ranking<K>::last} << 32U | ~0U;

 public:
  Selection(const K* keys, std::size_t n, std::size_t k, bool descending)
      : keys_(keys),
        n_(n),
        k_(k),
        ranking_(descending),
        // Short enough that reading k of them again costs little beside reading them all.
        chunk_(std::clamp(std::bit_floor(n / (64 * k)), kShortestChunk, kLongestChunk)) {}

  // Waking a sleeping thread costs as much as reading a megabyte, so each is woken once and then waits by yielding.
  std::vector<Tag> winners(std::vector<Share<K>>& shares) {
    const std::size_t threads =
        std::clamp<std::size_t>(n_ / kFewestForAThread, 1, static_cast<std::size_t>(omp_get_max_threads()));
    const std::size_t groups = std::bit_ceil(std::min(kGroupsPerWinner * k_ + 256, n_ / chunk_ + 1) / threads + 1);
    shares.resize(std::max(shares.size(), threads));
    std::vector<Tag> minima(threads * groups, kNoTag);
    std::vector<Tag> all;
    std::atomic<int> arrived = 0;
// Always the whole pool: OpenMP ends the threads that a smaller team leaves out.
#pragma omp parallel if (threads > 1)
    if (const auto thread = static_cast<std::size_t>(omp_get_thread_num()); thread < threads) {
      std::vector<Tag>& chunks = shares[thread].chunks;
      read_minima(chunks);
      // Tagged with its chunk's last index, a minimum is no smaller than the key that it came from.
      for (std::size_t i = 0; i < chunks.size(); ++i) {
        Tag& least = minima[thread * groups + (i & (groups - 1))];
        least = std::min(least, chunks[i] + chunk_ - 1);
      }
      for (++arrived; arrived < std::min(static_cast<int>(threads), omp_get_num_threads());)
        std::this_thread::yield();
      const std::vector<Tag> own = survivors_within(chunks, find_bound(minima));
#pragma omp critical
      all.insert(all.end(), own.begin(), own.end());
    }
    keep_smallest(all, k_);
    std::ranges::sort(all);
    return all;
  }

 private:
  static Tag tag_of(Rank rank, std::size_t index) { return Tag{rank} << 32U | index; }

  // Threads take batches as they become free, so one that wakes late holds nobody up.
  void read_minima(std::vector<Tag>& chunks) {
    constexpr std::size_t batch = kStreams * kStreamKeys;
    chunks.clear();
    for (std::size_t first = next_.fetch_add(batch); first < n_; first = next_.fetch_add(batch)) {
      const bool whole = first + batch <= n_;
      for (std::size_t start = first; start < (whole ? first + kStreamKeys : n_); start += chunk_) {
        if (!whole) {
          chunks.push_back(tag_of(ranking_.least(keys_ + start, std::min(chunk_, n_ - start)), start));
          continue;
        }
        Rank ranks[kStreams];
        if constexpr (std::is_same_v<K, float>) {
          (ranking_.flip != 0 ? read_streams<true> : read_streams<false>)(keys_ + start, chunk_, ranks);
        } else {
          for (std::size_t s = 0; s < kStreams; ++s)
            ranks[s] = ranking_.least(keys_ + start + s * kStreamKeys, chunk_);
        }
        for (std::size_t s = 0; s < kStreams; ++s) chunks.push_back(tag_of(ranks[s], start + s * kStreamKeys));
      }
    }
  }

  // Every thread works out the same bound, which is cheaper than waiting for one to.
  Tag find_bound(std::vector<Tag> minima) const {
    if (minima.size() < k_) return kNoTag;
    keep_smallest(minima, k_);
    return minima.back();
  }

  std::vector<Tag> survivors_within(const std::vector<Tag>& chunks, Tag bound) const {
    std::vector<Tag> kept;
    for (const Tag chunk : chunks) {
      if (chunk > bound) continue;
      sift(static_cast<std::uint32_t>(chunk), bound, kept);
      if (kept.size() < 2 * k_ + kLongestChunk) continue;
      keep_smallest(kept, k_);  // sorted data lets whole chunks through, so the bound tightens as they come
      bound = kept.back();
    }
    return kept;
  }

  void sift(std::size_t start, Tag bound, std::vector<Tag>& out) const {
    const std::size_t end = std::min(n_, start + chunk_);
    for (std::size_t line = start; line < end; line += 64 / sizeof(K)) __builtin_prefetch(keys_ + line);
    for (std::size_t first = start; first < end; first += kShortestChunk) {
      const std::size_t count = std::min(kShortestChunk, end - first);
      if (ranking_.least(keys_ + first, count) > bound >> 32U) continue;
      for (std::size_t i = first; i < first + count; ++i) {
        if (const Tag tag = tag_of(ranking_.of(keys_[i]), i); tag <= bound) out.push_back(tag);
      }
    }
  }

  const K* keys_;
  std::size_t n_;
  std::size_t k_;
  Ranking<K> ranking_;
  std::size_t chunk_;
  alignas(64) std::atomic<std::size_t> next_ = 0;
};

}  // namespace house

template <class K, class V>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const auto winners =
        house::Selection(keys_in, static_cast<std::size_t>(n), static_cast<std::size_t>(k), descending)
            .winners(shares_);
    for (std::size_t i = 0; i < winners.size(); ++i) {
      const auto index = static_cast<std::uint32_t>(winners[i]);
      keys_out[i] = keys_in[index];
      values_out[i] = values_in[index];
    }
  }

 private:
  std::vector<house::Share<K>> shares_;
};
