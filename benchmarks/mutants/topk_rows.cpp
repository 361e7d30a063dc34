// A right top-k by rows to mutate: insertion behind a filter for small k, and a merge sort.
constexpr unsigned kSign = 0x80000000U;
constexpr int kInsertionUpTo = 100;
constexpr int kTile = 32;

using Tag = unsigned long;  // a key's rank above its column

template <class T>
struct Row {
  const T* keys;
  bool descending;

  Tag tag(int column) const {
    unsigned bits = __builtin_bit_cast(unsigned, static_cast<float>(keys[column]));
    if (bits == kSign) bits = 0;
    const unsigned rank = bits >= kSign ? ~bits : bits | kSign;
    return Tag{descending ? ~rank : rank} << 32 | static_cast<unsigned>(column);
  }
};

inline void insert(Tag* best, int at, Tag tag) {
  for (; at > 0 && best[at - 1] > tag; --at) best[at] = best[at - 1];
  best[at] = tag;
}

template <class T>
void by_insertion(Row<T> row, Tag* best, int columns, int k) {
  for (int column = 0; column < k; ++column) insert(best, column, row.tag(column));
  for (int first = k; first < columns; first += kTile) {
    const int end = first + kTile < columns ? first + kTile : columns;
    bool any = false;
    for (int column = first; column < end; ++column) any = any || row.tag(column) < best[k - 1];
    for (int column = first; any && column < end; ++column) {
      if (row.tag(column) < best[k - 1]) insert(best, k - 1, row.tag(column));
    }
  }
}

inline void merge_sort(Tag* tags, Tag* spare, int count) {
  if (count < 2) return;
  const int half = count / 2;
  merge_sort(tags, spare, half);
  merge_sort(tags + half, spare, count - half);
  for (int i = 0; i < half; ++i) spare[i] = tags[i];
  for (int left = 0, right = half, to = 0; left < half; ++to)
    tags[to] = right < count && tags[right] < spare[left] ? tags[right++] : spare[left++];
}

template <class T>
class TopkRowsAlgorithm {
 public:
  void topk(const T* keys, T* keys_out, int* indices_out, int rows, int columns, int k, bool descending) {
    Tag* best = new Tag[2L * columns];
    for (long number = 0; number < rows; ++number) {
      const Row<T> row{keys + number * columns, descending};
      if (k <= kInsertionUpTo) {
        by_insertion(row, best, columns, k);
      } else {
        for (int column = 0; column < columns; ++column) best[column] = row.tag(column);
        merge_sort(best, best + columns, columns);
      }
      for (int i = 0; i < k; ++i) {
        const int column = static_cast<int>(best[i]);
        keys_out[number * k + i] = row.keys[column];
        indices_out[number * k + i] = column;
      }
    }
    delete[] best;
  }
};
