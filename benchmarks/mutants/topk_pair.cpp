// A right top-k to mutate: a scan for k = 1, insertion for small k, a filtered heap, and a radix select.
constexpr unsigned kSign = 0x80000000U;
constexpr int kInsertionUpTo = 20;
constexpr int kHeapUpTo = 600;
constexpr int kTile = 64;

using Tag = unsigned long;  // a key's rank above its index

inline unsigned rank_of(float key, bool descending) {
  unsigned bits = __builtin_bit_cast(unsigned, key);
  if (bits == kSign) bits = 0;
  const unsigned rank = bits >= kSign ? ~bits : bits | kSign;
  return descending ? ~rank : rank;
}

struct Keys {
  const float* keys;
  bool descending;

  unsigned rank(int i) const { return rank_of(keys[i], descending); }
  Tag tag(int i) const { return Tag{rank(i)} << 32 | static_cast<unsigned>(i); }
};

inline void sift_down(Tag* heap, int size, int at, Tag tag) {
  for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
    if (child + 1 < size && heap[child + 1] > heap[child]) ++child;
    if (heap[child] < tag) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = tag;
}

inline void make_heap(Tag* heap, int k) {
  for (int at = k / 2; at-- > 0;) sift_down(heap, k, at, heap[at]);
}

inline void sort_heap(Tag* heap, int k) {
  for (int last = k - 1; last > 0; --last) {
    const Tag greatest = heap[0];
    sift_down(heap, last, 0, heap[last]);
    heap[last] = greatest;
  }
}

inline void by_insertion(Keys all, Tag* best, int n, int k) {
  for (int i = 0; i < n; ++i) {
    const Tag tag = all.tag(i);
    if (i >= k && tag > best[k - 1]) continue;
    int at = i < k ? i : k - 1;
    for (; at > 0 && best[at - 1] > tag; --at) best[at] = best[at - 1];
    best[at] = tag;
  }
}

inline void by_heap(Keys all, Tag* best, int n, int k) {
  for (int i = 0; i < k; ++i) best[i] = all.tag(i);
  make_heap(best, k);
  for (int first = k; first < n; first += kTile) {
    const int end = first + kTile < n ? first + kTile : n;
    bool any = false;
    for (int i = first; i < end; ++i) any = any || all.rank(i) < best[0] >> 32;
    for (int i = first; any && i < end; ++i) {
      if (all.tag(i) < best[0]) sift_down(best, k, 0, all.tag(i));
    }
  }
  sort_heap(best, k);
}

inline void by_radix(Keys all, Tag* best, int n, int k) {
  unsigned last = 0;
  int ties = k;
  for (int shift = 24; shift >= 0; shift -= 8) {
    int counts[256] = {};
    for (int i = 0; i < n; ++i) {
      const unsigned digit = (all.rank(i) ^ last) >> shift;
      if (digit < 256) ++counts[digit];
    }
    unsigned digit = 0;
    while (counts[digit] < ties) ties -= counts[digit++];
    last |= digit << shift;
  }
  int kept = 0;
  for (int i = 0; i < n; ++i) {
    if (all.rank(i) < last || (all.rank(i) == last && ties-- > 0)) best[kept++] = all.tag(i);
  }
  make_heap(best, k);
  sort_heap(best, k);
}

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys, K* keys_out, const V* values, V* values_out, int n, int k, bool descending) {
    const Keys all{keys, descending};
    Tag* const best = new Tag[k];
    if (k == 1) {
      int winner = 0;
      for (int i = 1; i < n; ++i) winner = all.rank(i) < all.rank(winner) ? i : winner;
      best[0] = all.tag(winner);
    } else if (k <= kInsertionUpTo) {
      by_insertion(all, best, n, k);
    } else if (k <= kHeapUpTo) {
      by_heap(all, best, n, k);
    } else {
      by_radix(all, best, n, k);
    }
    for (int i = 0; i < k; ++i) {
      keys_out[i] = keys[static_cast<unsigned>(best[i])];
      values_out[i] = values[static_cast<unsigned>(best[i])];
    }
    delete[] best;
  }
};
