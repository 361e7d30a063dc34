// A right sort to mutate: insertion for short inputs, merging for middle ones, radix passes for long ones.
constexpr unsigned kSign = 0x80000000U;
constexpr int kRun = 24;
constexpr int kRadixFrom = 6000;

struct Item {
  unsigned rank;
  int index;
};

inline unsigned rank_of(float key, bool descending) {
  unsigned bits = __builtin_bit_cast(unsigned, key);
  if (bits == kSign) bits = 0;
  const unsigned rank = bits >= kSign ? ~bits : bits | kSign;
  return descending ? ~rank : rank;
}

inline void insertion_sort(Item* items, int n) {
  for (int i = 1; i < n; ++i) {
    const Item item = items[i];
    int j = i;
    for (; j > 0 && items[j - 1].rank > item.rank; --j) items[j] = items[j - 1];
    items[j] = item;
  }
}

inline void merge_sort(Item* items, Item* spare, int n) {
  if (n <= kRun) return insertion_sort(items, n);
  const int half = n / 2;
  merge_sort(items, spare, half);
  merge_sort(items + half, spare, n - half);
  for (int i = 0; i < half; ++i) spare[i] = items[i];
  int left = 0;
  int right = half;
  for (int to = 0; left < half; ++to) {
    const bool from_right = right < n && items[right].rank < spare[left].rank;
    items[to] = from_right ? items[right++] : spare[left++];
  }
}

// A pass is skipped where all keys share its digit.
inline Item* radix_sort(Item* from, Item* to, int n) {
  for (int shift = 0; shift < 32; shift += 8) {
    int starts[257] = {};
    for (int i = 0; i < n; ++i) ++starts[(from[i].rank >> shift & 255) + 1];
    if (starts[(from[0].rank >> shift & 255) + 1] == n) continue;
    for (int digit = 0; digit < 255; ++digit) starts[digit + 1] += starts[digit];
    for (int i = 0; i < n; ++i) to[starts[from[i].rank >> shift & 255]++] = from[i];
    Item* const sorted = to;
    to = from;
    from = sorted;
  }
  return from;
}

template <class K, class V>
struct SortPairAlgorithm {
  void sort(const K* keys, K* keys_out, const V* values, V* values_out, int n, bool descending) {
    Item* const items = new Item[2L * n];
    bool in_order = true;
    for (int i = 0; i < n; ++i) {
      items[i] = {rank_of(keys[i], descending), i};
      if (i > 0 && items[i].rank < items[i - 1].rank) in_order = false;
    }
    const Item* sorted = items;
    if (!in_order && n < kRadixFrom) merge_sort(items, items + n, n);
    if (!in_order && n >= kRadixFrom) sorted = radix_sort(items, items + n, n);
    for (int i = 0; i < n; ++i) {
      keys_out[i] = keys[sorted[i].index];
      values_out[i] = values[sorted[i].index];
    }
    delete[] items;
  }
};
