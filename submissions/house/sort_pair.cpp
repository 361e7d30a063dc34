// Stable sort on the CPU, in which each pair crosses the memory only twice.
//
//   1. A count of the keys' top bits cuts their range into buckets that fit in L2, however unevenly they are
//   spread.
//   2. Each thread deals its share of the pairs into the buckets, a whole cache line at a time.
//   3. Each bucket is radix-sorted within the cache, on the few bits in which its keys can differ.
#ifndef BIN_BITS
#define BIN_BITS 17  // at most; then no bin of 2^24 uniform keys is larger than a bucket
#endif
#ifndef BUCKET
#define BUCKET 16384  // pairs; two copies take half of a small L2
#endif
#ifndef BUCKETS
#define BUCKETS 2048  // about the most, since each has a line waiting in the cache
#endif
#ifndef DIGIT_BITS
#define DIGIT_BITS 10  // at most; more places to write to would not stay in L1
#endif

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <memory>
#include <new>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "cpu/rank.hpp"
#include "cpu/vectors.hpp"

namespace house {

using Word = std::uint32_t;
constexpr std::size_t kChunk = 256;  // keys that are ranked at once, by vector instructions

// Memory that only grows, in huge pages where the system gives them: dealing writes to thousands of pages at once.
template <class Pair>
class Pairs {
 public:
  Pair* at_least(std::size_t count) {
    if (count <= count_) return memory_.get();
    constexpr std::size_t page = std::size_t{2} << 20U;
    const std::size_t bytes = (count * sizeof(Pair) / page + 1) * page;
    memory_.reset(static_cast<Pair*>(std::aligned_alloc(page, bytes)));
    count_ = memory_ ? bytes / sizeof(Pair) : 0;
    if (!memory_) throw std::bad_alloc();
    madvise(memory_.get(), bytes, MADV_HUGEPAGE);
    return memory_.get();
  }

 private:
  std::unique_ptr<Pair, void (*)(void*)> memory_{nullptr, std::free};
  std::size_t count_ = 0;
};

template <class K>
class Sorter {
  using Rank = typename Ranking<K>::Bits;
  using Pair = typename Ranking<K>::Tag;  // a key's rank above its value
  static constexpr Word kRankBits = 8 * sizeof(K);
  static constexpr std::size_t kPairsInALine = 64 / sizeof(Pair);

  struct alignas(64) Line {
    Pair pairs[kPairsInALine];
  };

  // One thread's, kept between calls so that its pages are touched only once.
  struct alignas(64) Desk {
    std::vector<Word> counts;  // of its share's keys in each bin
    std::vector<Word> starts;  // of its part of each bucket
    std::vector<Line> lines;
    Pairs<Pair> spare;
    bool met_twins = false;  // keys that their rank does not tell: -0 or NaN
  };

  struct Bucket {
    Word start, size;
    std::uint64_t least, greatest;
  };

 public:
  void sort(const K* keys_in, K* keys_out, const Word* values_in, Word* values_out, std::size_t n,
            bool descending) {
    ranking_ = Ranking<K>(descending);
    shift_ = kRankBits - std::clamp<Word>(static_cast<Word>(std::bit_width(n / 128)), 1,
                                          std::min<Word>(BIN_BITS, kRankBits - 1));
    const std::size_t shares =
        std::clamp<std::size_t>(n / 32768, 1, static_cast<std::size_t>(omp_get_max_threads()));
    desks_.resize(std::max(desks_.size(), static_cast<std::size_t>(omp_get_max_threads())));
    Pair* dealt = dealt_.at_least(n);
#pragma omp parallel if (shares > 1)
    {
#pragma omp for
      for (std::size_t s = 0; s < shares; ++s) count(keys_in, n * s / shares, n * (s + 1) / shares, desks_[s]);
#pragma omp single
      cut_buckets(n, shares);
#pragma omp for
      for (std::size_t s = 0; s < shares; ++s)
        deal(keys_in, values_in, n * s / shares, n * (s + 1) / shares, dealt, desks_[s]);
#pragma omp for schedule(dynamic) nowait
      for (const Bucket& bucket : buckets_) {
        const Pair* sorted =
            sort_bucket(bucket, dealt + bucket.start, desks_[static_cast<std::size_t>(omp_get_thread_num())]);
        write_out(sorted, bucket.size, reinterpret_cast<Rank*>(keys_out) + bucket.start,
                  [ranking = ranking_](Pair pair) { return ranking.bits_with(static_cast<Rank>(pair >> 32U)); });
        write_out(sorted, bucket.size, values_out + bucket.start,
                  [](Pair pair) { return static_cast<Word>(pair); });
      }
      finish_streaming();
    }
    if constexpr (!std::is_integral_v<K>) {
      if (std::ranges::any_of(std::span(desks_).first(shares), &Desk::met_twins))
        restore_twins(keys_in, keys_out, n);
    }
  }

 private:
  void count(const K* keys, std::size_t first, std::size_t end, Desk& desk) const {
    desk.counts.assign(std::size_t{1} << (kRankBits - shift_), 0);
    Word* counts = desk.counts.data();
    Rank differences = 0;
    const Ranking<K> ranking = ranking_;
    for (Word bins[kChunk]; first < end; first += kChunk) {
      const std::size_t size = std::min(kChunk, end - first);
      for (std::size_t i = 0; i < size; ++i) {
        const Rank rank = ranking.of(keys[first + i]);
        differences |= ranking.bits_with(rank) ^ std::bit_cast<Rank>(keys[first + i]);
        bins[i] = static_cast<Word>(rank >> shift_);
      }
      for (std::size_t i = 0; i < size; ++i) ++counts[bins[i]];
    }
    desk.met_twins = differences != 0;
  }

  // Within a bucket the shares lie in the input's order, which keeps the sort stable.
  void cut_buckets(std::size_t n, std::size_t shares) {
    const std::span desks = std::span(desks_).first(shares);
    const std::size_t bins = desks[0].counts.size();
    const std::size_t room = std::max<std::size_t>(BUCKET, n / BUCKETS);
    buckets_.clear();
    bucket_of_.resize(bins);
    for (Desk& desk : desks) desk.starts.clear();
    for (Word bin = 0; bin < bins; ++bin) {
      Word size = 0;
      for (const Desk& desk : desks) size += desk.counts[bin];
      if (size == 0) continue;
      if (buckets_.empty() || buckets_.back().size + size > room) {
        buckets_.push_back({buckets_.empty() ? 0 : buckets_.back().start + buckets_.back().size, 0,
                            std::uint64_t{bin} << shift_, 0});
        for (Desk& desk : desks) desk.starts.push_back(buckets_.back().start);
      }
      Bucket& bucket = buckets_.back();
      bucket.size += size;
      bucket.greatest = (std::uint64_t{bin + 1} << shift_) - 1;
      bucket_of_[bin] = static_cast<std::uint16_t>(buckets_.size() - 1);
      Word before = 0;
      for (Desk& desk : desks) desk.starts.back() += std::exchange(before, before + desk.counts[bin]);
    }
  }

  // Pairs wait in their bucket's line until it is full. The lines at either end of a part are shared with its
  // neighbours, and are written pair by pair.
  void deal(const K* keys, const Word* values, std::size_t first, std::size_t end, Pair* dealt, Desk& desk) const {
    std::vector<Word> places = desk.starts;
    desk.lines.resize(places.size());
    Line* lines = desk.lines.data();
    const auto write_part = [&](std::size_t bucket, Word from, Word to) {
      for (Word i = std::max(from, desk.starts[bucket]); i < to; ++i)
        dealt[i] = lines[bucket].pairs[i % kPairsInALine];
    };
    const std::uint16_t* bucket_of = bucket_of_.data();
    const Word shift = 32 + shift_;
    const Ranking<K> ranking = ranking_;
    for (Pair pairs[kChunk]; first < end; first += kChunk) {
      const std::size_t size = std::min(kChunk, end - first);
      for (std::size_t i = 0; i < size; ++i)
        pairs[i] = Pair{ranking.of(keys[first + i])} << 32U | values[first + i];
      for (std::size_t i = 0; i < size; ++i) {
        const std::size_t bucket = bucket_of[static_cast<std::size_t>(pairs[i] >> shift)];
        const Word place = places[bucket]++;
        lines[bucket].pairs[place % kPairsInALine] = pairs[i];
        if (place % kPairsInALine != kPairsInALine - 1) continue;
        if (const Word start = place + 1 - kPairsInALine; start < desk.starts[bucket]) {
          write_part(bucket, start, place + 1);
        } else {
          stream_line(dealt + start, lines[bucket].pairs);
        }
      }
    }
    for (std::size_t bucket = 0; bucket < places.size(); ++bucket)
      write_part(bucket, places[bucket] / kPairsInALine * kPairsInALine, places[bucket]);
    finish_streaming();
  }

  // Least digit first. Returns where the sorted pairs are.
  static const Pair* sort_bucket(const Bucket& bucket, Pair* pairs, Desk& desk) {
    const auto bits = static_cast<Word>(std::bit_width(bucket.greatest - bucket.least));
    const Word passes = (bits - 1) / DIGIT_BITS + 1;
    const Word width = (bits - 1) / passes + 1;
    const Pair base = Pair{bucket.least} << 32U;
    const std::size_t mask = (std::size_t{1} << width) - 1;
    const std::size_t size = bucket.size;
    Pair* spare = desk.spare.at_least(2 * size);
    for (Word pass = 0; pass < passes; ++pass) {
      const auto digit = [=, shift = 32 + pass * width](Pair pair) {
        return static_cast<std::size_t>((pair - base) >> shift) & mask;
      };
      Word places[1U << DIGIT_BITS];
      std::fill_n(places, mask + 1, 0);
      for (std::size_t i = 0; i < size; ++i) ++places[digit(pairs[i])];
      std::exclusive_scan(places, places + mask + 1, places, Word{0});
      Pair* to = spare + pass % 2 * size;
      for (std::size_t i = 0; i < size; ++i) to[places[digit(pairs[i])]++] = pairs[i];
      pairs = to;
    }
    return pairs;
  }

  static void stream_line(void* to, const void* from) {
    for (std::size_t j = 0; j < kLine; j += kLanes)
      stream(static_cast<Word*>(to) + j, load(static_cast<const Word*>(from) + j));
  }

  template <class T, class Part>
  static void write_out(const Pair* pairs, std::size_t size, T* out, Part part) {
    constexpr std::size_t in_a_line = 64 / sizeof(T);
    std::size_t i = 0;
    for (; i < size && reinterpret_cast<std::uintptr_t>(out + i) % 64 != 0; ++i) out[i] = part(pairs[i]);
    for (; i + in_a_line <= size; i += in_a_line) {
      T line[in_a_line];
#pragma omp simd
      for (std::size_t j = 0; j < in_a_line; ++j) line[j] = part(pairs[i + j]);
      stream_line(out + i, line);
    }
    for (; i < size; ++i) out[i] = part(pairs[i]);
  }

  // The zeros lie together in the input's order, and so do the NaNs, so their own bits can be put back in one pass.
  void restore_twins(const K* keys_in, K* keys_out, std::size_t n) const {
    const auto first_with = [&](Rank rank) {
      return std::ranges::lower_bound(keys_out, keys_out + n, rank, {}, [&](K key) { return ranking_.of(key); });
    };
    const auto zero = static_cast<Rank>(Ranking<K>::sign ^ ranking_.flip);
    const auto nan = static_cast<Rank>(~ranking_.flip);
    K* zeros = first_with(zero);
    K* nans = first_with(nan);
    for (const K& key : std::span(keys_in, n)) {
      if (ranking_.of(key) == zero) *zeros++ = key;
      if (ranking_.of(key) == nan) *nans++ = key;
    }
  }

  Ranking<K> ranking_{false};
  Word shift_ = 0;  // from a rank to its bin
  std::vector<Desk> desks_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint16_t> bucket_of_;
  Pairs<Pair> dealt_;
};

}  // namespace house

template <class K, class V>
  requires std::is_same_v<V, std::uint32_t>
class SortPairAlgorithm {
 public:
  void sort(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, bool descending) {
    sorter_.sort(keys_in, keys_out, values_in, values_out, static_cast<std::size_t>(n), descending);
  }

 private:
  house::Sorter<K> sorter_;
};
