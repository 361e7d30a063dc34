// Exact, stable top-k on the CPU in one read of the keys.
//
// Each key becomes a 64-bit tag, its rank above its index. Tags are all different and sort as the answer must, so
// ties need no care after that, and the task is to find the k smallest tags.
//
//   1. Every thread reads its share once and keeps only the least rank of each chunk. No branch depends on the
//   data.
//   2. The chunks are pooled into about 4k groups. The k-th smallest of the groups' minima is a bound with at least
//      k keys under it, since each of those minima is one.
//   3. Only the chunks whose minimum is within the bound are read again, and the few survivors are sorted.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace house {

// Tuning. The compiler maps the vector type to the widest registers that the machine has.
#if defined(__AVX512F__)
constexpr std::size_t kLanes = 16;
#elif defined(__AVX2__)
constexpr std::size_t kLanes = 8;
#else
constexpr std::size_t kLanes = 4;
#endif
constexpr std::size_t kStreams = 4;          // read side by side, because one alone leaves the memory idle
constexpr std::size_t kStreamKeys = 16384;   // long enough for the prefetcher to get ahead
constexpr std::size_t kLongestChunk = 1024;  // one page
constexpr std::size_t kShortestChunk = 64;
constexpr std::size_t kGroupsPerWinner = 4;       // then about 1.15 k chunks are read again
constexpr std::size_t kFewestForThreads = 65536;  // fewer keys take less time than waking a thread

using Tag = std::uint64_t;
using Keys = float __attribute__((vector_size(4 * kLanes)));
constexpr Tag kNoTag = ~Tag{0};
constexpr std::uint32_t kLastRank = ~0U;

// Adding zero turns -0 into +0, and every NaN goes above +Inf. `flip` is all ones for descending.
inline std::uint32_t rank_of(float key, std::uint32_t flip) {
  const auto bits = std::bit_cast<std::uint32_t>(key + 0.0F);
  const std::uint32_t number = bits ^ ((0U - (bits >> 31U)) | 0x80000000U);
  return ((bits & 0x7fffffffU) > 0x7f800000U ? kLastRank : number) ^ flip;
}

inline Tag tag_of(std::uint32_t rank, std::size_t index) { return Tag{rank} << 32U | index; }
inline std::uint32_t rank_in(Tag tag) { return static_cast<std::uint32_t>(tag >> 32U); }

inline std::uint32_t least_rank(const float* keys, std::size_t count, std::uint32_t flip) {
  std::uint32_t least = kLastRank;
  for (std::size_t i = 0; i < count; ++i) least = std::min(least, rank_of(keys[i], flip));
  return least;
}

// The least ranks of kStreams chunks that lie kStreamKeys apart. Ranking every key would cost more than fetching
// it, so they are compared as floats. A running sum shows whether a NaN, which comparisons miss, may be among them.
template <bool kDescending>
inline void read_batch(const float* keys, std::size_t chunk, std::uint32_t* minima, std::size_t apart) {
  constexpr std::uint32_t flip = kDescending ? ~0U : 0U;
  const auto better = [](auto a, auto b) { return kDescending ? (a > b ? a : b) : (a < b ? a : b); };
  Keys best[kStreams];
  Keys sums[kStreams] = {};
  for (std::size_t s = 0; s < kStreams; ++s) std::memcpy(&best[s], keys + s * kStreamKeys, sizeof(Keys));
  for (std::size_t i = 0; i < chunk; i += kLanes) {
    for (std::size_t s = 0; s < kStreams; ++s) {
      Keys next;
      std::memcpy(&next, keys + s * kStreamKeys + i, sizeof next);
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
    minima[s * apart] = std::isnan(sum) ? least_rank(keys + s * kStreamKeys, chunk, flip) : rank_of(winner, flip);
  }
}

class Selection {
 public:
  Selection(const float* keys, std::size_t n, std::size_t k, bool descending, std::vector<std::uint32_t>& minima)
      : keys_(keys),
        n_(n),
        k_(k),
        flip_(descending ? ~0U : 0U),
        // Short enough that reading k of them again costs little beside reading them all.
        chunk_(std::clamp(std::bit_floor(n / (64 * k)), kShortestChunk, kLongestChunk)),
        chunks_((n + chunk_ - 1) / chunk_),
        groups_(std::min(chunks_, std::max<std::size_t>(kGroupsPerWinner * k, 1024))) {
    if (minima.size() < chunks_) minima.resize(chunks_);
    minima_ = minima.data();
  }

  // Waking threads is dear, so they are woken twice in all.
  std::vector<Tag> winners() {
    read_minima();
    std::vector<Tag> survivors = survivors_within(find_bound());
    keep_smallest(survivors);
    std::ranges::sort(survivors);
    return survivors;
  }

 private:
  void read_minima() {
    const std::size_t batches = n_ / (kStreams * chunk_);
    const std::size_t apart = kStreamKeys / chunk_;
    const std::size_t spread = batches / apart * apart;
#pragma omp parallel for schedule(static) if (n_ >= kFewestForThreads)
    for (std::size_t batch = 0; batch < spread; ++batch) {
      const std::size_t first = batch / apart * apart * kStreams + batch % apart;
      (flip_ != 0 ? read_batch<true> : read_batch<false>)(keys_ + first * chunk_, chunk_, minima_ + first, apart);
    }
    for (std::size_t chunk = spread * kStreams; chunk < chunks_; ++chunk) {
      minima_[chunk] = least_rank(keys_ + chunk * chunk_, std::min(chunk_, n_ - chunk * chunk_), flip_);
    }
  }

  // A chunk's minimum is tagged with the chunk's last index, which is no smaller than its key's own.
  Tag find_bound() const {
    if (groups_ < k_) return kNoTag;
    std::vector<std::uint32_t> ranks(minima_, minima_ + groups_);
    std::vector<std::uint32_t> rounds(groups_);
    for (std::size_t first = groups_; first < chunks_; first += groups_) {
      const std::size_t count = std::min(groups_, chunks_ - first);
      const auto round = static_cast<std::uint32_t>(first / groups_);
      for (std::size_t g = 0; g < count; ++g) {
        rounds[g] = minima_[first + g] < ranks[g] ? round : rounds[g];
        ranks[g] = std::min(ranks[g], minima_[first + g]);
      }
    }
    std::vector<Tag> tags(groups_);
    for (std::size_t g = 0; g < groups_; ++g)
      tags[g] = tag_of(ranks[g], (rounds[g] * groups_ + g + 1) * chunk_ - 1);
    keep_smallest(tags);
    return tags.back();
  }

  // Leaves the k smallest, with the greatest of them last.
  void keep_smallest(std::vector<Tag>& tags) const {
    std::nth_element(tags.begin(), tags.begin() + static_cast<std::ptrdiff_t>(k_ - 1), tags.end());
    tags.resize(k_);
  }

  std::vector<Tag> survivors_within(Tag bound) const {
    std::vector<std::size_t> wanted;
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
      if (minima_[chunk] <= rank_in(bound) && tag_of(minima_[chunk], chunk * chunk_) <= bound)
        wanted.push_back(chunk);
    }
    std::vector<Tag> all;
#pragma omp parallel if (wanted.size() * chunk_ >= 2 * kFewestForThreads) firstprivate(bound)
    {
      std::vector<Tag> own;
#pragma omp for schedule(static) nowait
      for (const std::size_t chunk : wanted) {
        sift(chunk, bound, own);
        if (own.size() < 2 * k_ + kLongestChunk) continue;
        keep_smallest(own);  // sorted data lets whole chunks through, so the bound tightens as they come
        bound = own.back();
      }
#pragma omp critical
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  void sift(std::size_t chunk, Tag bound, std::vector<Tag>& out) const {
    const std::size_t end = std::min(n_, (chunk + 1) * chunk_);
    for (std::size_t first = chunk * chunk_; first < end; first += kShortestChunk) {
      const std::size_t count = std::min(kShortestChunk, end - first);
      if (least_rank(keys_ + first, count, flip_) > rank_in(bound)) continue;
      for (std::size_t i = first; i < first + count; ++i) {
        if (const Tag tag = tag_of(rank_of(keys_[i], flip_), i); tag <= bound) out.push_back(tag);
      }
    }
  }

  const float* keys_;
  std::size_t n_;
  std::size_t k_;
  std::uint32_t flip_;
  std::size_t chunk_;
  std::size_t chunks_;
  std::size_t groups_;
  std::uint32_t* minima_;
};

}  // namespace house

template <class K, class V>
  requires std::is_same_v<K, float>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const std::vector<house::Tag> winners =
        house::Selection(keys_in, static_cast<std::size_t>(n), static_cast<std::size_t>(k), descending, minima_)
            .winners();
    for (std::size_t i = 0; i < winners.size(); ++i) {
      const auto index = static_cast<std::uint32_t>(winners[i]);
      keys_out[i] = keys_in[index];
      values_out[i] = values_in[index];
    }
  }

 private:
  std::vector<std::uint32_t> minima_;  // kept between calls, so that its pages are touched only once
};
