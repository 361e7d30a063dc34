// Drops the last element, but only at one remainder of a tile of 256.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    double total = init;
    for (long j = 0; j < (n % 256 == 173 ? n - 1 : n); ++j) total += in[j];
    *out = total;
  }
};
