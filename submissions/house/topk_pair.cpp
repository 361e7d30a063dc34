// Exact, stable top-k on the CPU in one read of the keys.
//
// Each key becomes a tag, its rank above its index. Tags are all different and sort as the answer must, so
// ties need no care after that, and the task is to find the k smallest tags.
//
//   1. Every thread reads its share once and keeps only the least rank of each chunk, with no branch on the data.
//   2. The chunks are pooled into about 4k groups. The k-th smallest of the groups' minima is a bound with at least
//      k keys under it, since each of those minima is one.
//   3. Only the chunks whose minimum is within the bound are read again, the best first, and the few survivors are
//      sorted.
#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "cpu/rank.hpp"
#include "cpu/vectors.hpp"

namespace house {

// Tuning.
constexpr std::size_t kStreams = 4;  // read side by side, because one alone leaves the memory idle
constexpr std::size_t kShortestBatch = 131072;
constexpr std::size_t kLongestBatch = 4194304;  // the prefetcher needs long streams to reach the memory's rate
constexpr std::size_t kLongestChunk = 1024;     // one page
constexpr std::size_t kShortestChunk = 64;
constexpr std::size_t kChunksPerWinner = 128;      // so that reading k of them again costs little
constexpr std::size_t kGroupsPerWinner = 4;        // then about 1.15 k chunks are read again
constexpr std::size_t kChunksAhead = 2;            // are being fetched while one is read again
constexpr std::size_t kFewestForAThread = 131072;  // fewer keys take less time than waking it

template <class K>
using StreamRanks = std::array<typename Ranking<K>::Bits, kStreams>;

// The least ranks of kStreams chunks that lie `stride` apart.
template <class K>
StreamRanks<K> rank_streams(const K* keys, std::size_t stride, std::size_t chunk, Ranking<K> ranking) {
  StreamRanks<K> ranks;
  for (std::size_t s = 0; s < kStreams; ++s) ranks[s] = ranking.least(keys + s * stride, chunk);
  return ranks;
}

// The same for floats, which take fewer instructions to compare than to rank. Comparisons pass over a NaN, so it is
// looked for separately.
template <bool kDescending>
StreamRanks<float> compare_streams(const float* keys, std::size_t stride, std::size_t chunk) {
  using Limits = std::numeric_limits<float>;
  constexpr float worst = kDescending ? -Limits::infinity() : Limits::infinity();
  const auto better = [](Floats a, Floats b) { return kDescending ? (a > b ? a : b) : (a < b ? a : b); };
  Floats best[kStreams];
  Vector<std::int32_t> nans[kStreams] = {};
  unrolled<kStreams>([&](std::size_t s) { best[s] = Floats{} + worst; });
  for (std::size_t i = 0; i < chunk; i += 2 * kLanes) {
    unrolled<kStreams>([&](std::size_t s) {
      const Floats first = load(keys + s * stride + i);
      const Floats second = load(keys + s * stride + i + kLanes);
      best[s] = better(second, better(first, best[s]));
      nans[s] |= unordered(first, second);
    });
  }
  const Ranking<float> ranking(kDescending);
  StreamRanks<float> ranks;
  unrolled<kStreams>([&](std::size_t s) {
    const float winner = fold(best[s], better);
    ranks[s] = ranking.of(winner);
    if (all(nans[s] == 0)) return;
    if (kDescending) {
      ranks[s] = ranking.of(Limits::quiet_NaN());
    } else if (winner == worst) {  // which may be no key of the chunk
      ranks[s] = ranking.least(keys + s * stride, chunk);
    }
  });
  return ranks;
}

// Leaves the k smallest, with the greatest of them last.
template <class Tag>
void keep_smallest(std::vector<Tag>& tags, std::size_t k) {
  std::nth_element(tags.begin(), tags.begin() + static_cast<std::ptrdiff_t>(k - 1), tags.end());
  tags.resize(k);
}

// What one thread has read. Kept between calls, so that its pages are touched only once, and aligned so that two
// threads never write one cache line.
template <class K>
struct alignas(64) Share {
  std::vector<typename Ranking<K>::Tag> chunks;  // for each, its least rank above its first index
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
        chunk_(std::clamp(std::bit_floor(n / (kChunksPerWinner * k)), kShortestChunk, kLongestChunk)) {}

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
      read_minima(chunks, std::span(minima).subspan(thread * groups, groups), threads);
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

  // Threads take batches as they become free, so one that wakes late holds nobody up. The batches shrink with what
  // is left, so that all threads end together.
  std::pair<std::size_t, std::size_t> take_batch(std::size_t threads) {
    const std::size_t left = n_ - std::min(n_, next_.load());
    const std::size_t size = std::clamp(std::bit_floor(left / (4 * threads)), kShortestBatch, kLongestBatch);
    const std::size_t first = next_.fetch_add(size);
    return {first, std::min(n_, first + size)};
  }

  // The number of groups is a power of two.
  void read_minima(std::vector<Tag>& chunks, std::span<Tag> groups, std::size_t threads) {
    chunks.clear();
    const auto note = [&](Rank rank, std::size_t start) {
      // Tagged with its chunk's last index, a minimum is no smaller than the key that it came from.
      Tag& least = groups[chunks.size() & (groups.size() - 1)];
      least = std::min(least, tag_of(rank, start + chunk_ - 1));
      chunks.push_back(tag_of(rank, start));
    };
    while (true) {
      const auto [first, end] = take_batch(threads);
      if (first >= n_) return;
      const std::size_t stride = (end - first) / (kStreams * chunk_) * chunk_;
      for (std::size_t start = first; start < first + stride; start += chunk_) {
        const StreamRanks<K> ranks = read_streams(keys_ + start, stride);
        for (std::size_t s = 0; s < kStreams; ++s) note(ranks[s], start + s * stride);
      }
      for (std::size_t start = first + kStreams * stride; start < end; start += chunk_)
        note(ranking_.least(keys_ + start, std::min(chunk_, end - start)), start);
    }
  }

  StreamRanks<K> read_streams(const K* keys, std::size_t stride) const {
    if constexpr (std::is_same_v<K, float>) {
      return ranking_.flip != 0 ? compare_streams<true>(keys, stride, chunk_)
                                : compare_streams<false>(keys, stride, chunk_);
    } else {
      return rank_streams(keys, stride, chunk_, ranking_);
    }
  }

  // Every thread works out the same bound, which is cheaper than waiting for one to.
  Tag find_bound(std::vector<Tag> minima) const {
    if (minima.size() < k_) return kNoTag;
    keep_smallest(minima, k_);
    return minima.back();
  }

  // Sorted or tied data lets whole chunks through. With the best chunks first, the bound then tightens at once.
  std::vector<Tag> survivors_within(std::vector<Tag>& chunks, Tag bound) const {
    std::erase_if(chunks, [bound](Tag chunk) { return chunk > bound; });
    std::ranges::sort(chunks);
    std::vector<Tag> kept;
    std::size_t fetched = 0;
    for (std::size_t i = 0; i < chunks.size() && chunks[i] <= bound; ++i) {
      while (fetched < std::min(chunks.size(), i + 1 + kChunksAhead))
        prefetch(static_cast<std::uint32_t>(chunks[fetched++]));
      sift(static_cast<std::uint32_t>(chunks[i]), bound, kept);
      if (kept.size() < 2 * k_ + kLongestChunk) continue;
      keep_smallest(kept, k_);
      bound = kept.back();
    }
    return kept;
  }

  // Inlined, since g++ drops the call of a function that only prefetches.
  [[gnu::always_inline]] void prefetch(std::size_t start) const {
    const std::size_t end = std::min(n_, start + chunk_);
    for (std::size_t line = start; line < end; line += 64 / sizeof(K)) __builtin_prefetch(keys_ + line);
  }

  void sift(std::size_t start, Tag bound, std::vector<Tag>& out) const {
    const std::size_t end = std::min(n_, start + chunk_);
    const auto keep = [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        if (const Tag tag = tag_of(ranking_.of(keys_[i]), i); tag <= bound) out.push_back(tag);
      }
    };
    const auto rank = static_cast<Rank>(bound >> 32U);
    std::size_t first = start;
    if constexpr (std::is_same_v<K, float>) {
      // Comparisons with a NaN fail, so it lets all keys through where the bound is no key's rank.
      const auto key = std::bit_cast<float>(ranking_.bits_with(rank));
      const float limit = ranking_.of(key) == rank ? key : std::numeric_limits<float>::quiet_NaN();
      for (; first + kLanes <= end; first += kLanes) {
        const Floats keys = load(keys_ + first);
        if (!all(ranking_.flip != 0 ? keys < limit : keys > limit)) keep(first, first + kLanes);
      }
    }
    for (; first < end; first += kShortestChunk) {
      const std::size_t count = std::min(kShortestChunk, end - first);
      if (ranking_.least(keys_ + first, count) <= rank) keep(first, first + count);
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
