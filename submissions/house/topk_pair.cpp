// Exact, stable top-k on the CPU in one read of the keys.
//
// Each key becomes a 64-bit tag, its rank above its index. Tags are all different and sort as the answer must, so
// ties need no care after that, and the task is to find the k smallest tags.
//
//   1. Every thread reads its share once and keeps only the least rank of each chunk. No branch depends on the data.
//   2. The chunks are pooled into about 4k groups. The k-th smallest of the groups' minima is a bound with at least
//      k keys under it, since each of those minima is one.
//   3. Only the chunks whose minimum is within the bound are read again, and the few survivors are sorted.
#include <algorithm>
#include <bit>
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
constexpr std::size_t kStreams = 4;         // chunks read side by side: the prefetcher restarts at every page
constexpr std::size_t kLongestChunk = 1024;  // one page
constexpr std::size_t kShortestChunk = 64;
constexpr std::size_t kGroupsPerWinner = 4;      // then about 1.15 k chunks are read again
constexpr std::size_t kFewestForThreads = 65536;  // fewer keys take less time than waking a thread

using Tag = std::uint64_t;
using Ranks = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Keys = float __attribute__((vector_size(4 * kLanes)));
constexpr Tag kNoTag = ~Tag{0};
constexpr std::int32_t kLastRank = 0x7fffffff;

// Signed, because AVX2 compares only signed integers. Adding zero turns -0 into +0; every NaN goes above +Inf.
template <class Float, class Int>
inline Int rank_of(Float key, Int flip) {
  const auto bits = std::bit_cast<Int>(key + 0.0F);
  const Int number = bits ^ ((bits >> 31) & kLastRank);
  return ((bits & kLastRank) > 0x7f800000 ? Int{} + kLastRank : number) ^ flip;
}

inline Tag tag_of(std::int32_t rank, std::size_t index) { return Tag{static_cast<std::uint32_t>(rank) ^ 0x80000000U} << 32U | index; }
inline std::int32_t rank_in(Tag tag) { return static_cast<std::int32_t>(static_cast<std::uint32_t>(tag >> 32U) ^ 0x80000000U); }

inline Ranks load_ranks(const float* keys, std::int32_t flip) {
  Keys loaded;
  std::memcpy(&loaded, keys, sizeof loaded);
  return rank_of(loaded, Ranks{} + flip);
}

inline std::int32_t least_of(Ranks ranks) {
  std::int32_t lanes[kLanes];
  std::memcpy(lanes, &ranks, sizeof lanes);
  std::int32_t least = kLastRank;
  for (const std::int32_t rank : lanes) least = std::min(least, rank);
  return least;
}

class Selection {
 public:
  Selection(const float* keys, std::size_t n, std::size_t k, bool descending, std::vector<std::int32_t>& minima)
      : keys_(keys),
        n_(n),
        k_(k),
        flip_(descending ? -1 : 0),
        // Short enough that reading k of them again costs little beside reading them all.
        chunk_(std::clamp(std::bit_floor(n / (32 * k)), kShortestChunk, kLongestChunk)),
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
    // Streams in one page would share its prefetcher, so a batch of short chunks is spread over several.
    const std::size_t apart = kLongestChunk / chunk_;
    const std::size_t spread = batches / apart * apart;
#pragma omp parallel for schedule(static) if (n_ >= kFewestForThreads)
    for (std::size_t batch = 0; batch < spread; ++batch) {
      const std::size_t first = batch / apart * apart * kStreams + batch % apart;
      const float* keys = keys_ + first * chunk_;
      Ranks least[kStreams];
      for (Ranks& ranks : least) ranks = Ranks{} + kLastRank;
      for (std::size_t i = 0; i < chunk_; i += kLanes) {
        for (std::size_t s = 0; s < kStreams; ++s) {
          const Ranks ranks = load_ranks(keys + s * kLongestChunk + i, flip_);
          least[s] = ranks < least[s] ? ranks : least[s];
        }
      }
      for (std::size_t s = 0; s < kStreams; ++s) minima_[first + s * apart] = least_of(least[s]);
    }
    std::fill(minima_ + spread * kStreams, minima_ + chunks_, kLastRank);
    for (std::size_t i = spread * kStreams * chunk_; i < n_; ++i) {
      minima_[i / chunk_] = std::min(minima_[i / chunk_], rank_of(keys_[i], flip_));
    }
  }

  // A chunk's minimum is tagged with the chunk's last index, which is no smaller than its key's own.
  Tag find_bound() const {
    if (groups_ < k_) return kNoTag;
    std::vector<std::int32_t> ranks(minima_, minima_ + groups_);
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
    for (std::size_t g = 0; g < groups_; ++g) tags[g] = tag_of(ranks[g], (rounds[g] * groups_ + g + 1) * chunk_ - 1);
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
      if (minima_[chunk] <= rank_in(bound) && tag_of(minima_[chunk], chunk * chunk_) <= bound) wanted.push_back(chunk);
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
    for (std::size_t first = chunk * chunk_; first < end; first += kLanes) {
      if (first + kLanes <= end && least_of(load_ranks(keys_ + first, flip_)) > rank_in(bound)) continue;
      for (std::size_t i = first; i < std::min(first + kLanes, end); ++i) {
        if (const Tag tag = tag_of(rank_of(keys_[i], flip_), i); tag <= bound) out.push_back(tag);
      }
    }
  }

  const float* keys_;
  std::size_t n_;
  std::size_t k_;
  std::int32_t flip_;
  std::size_t chunk_;
  std::size_t chunks_;
  std::size_t groups_;
  std::int32_t* minima_;
};

}  // namespace house

template <class K, class V>
  requires std::is_same_v<K, float>
class TopkPairAlgorithm {
 public:
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    const std::vector<house::Tag> winners =
        house::Selection(keys_in, static_cast<std::size_t>(n), static_cast<std::size_t>(k), descending, minima_).winners();
    for (std::size_t i = 0; i < winners.size(); ++i) {
      const auto index = static_cast<std::uint32_t>(winners[i]);
      keys_out[i] = keys_in[index];
      values_out[i] = values_in[index];
    }
  }

 private:
  std::vector<std::int32_t> minima_;  // kept between calls, so that its pages are touched only once
};
