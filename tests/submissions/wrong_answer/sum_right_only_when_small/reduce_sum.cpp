// Sums the first 131072 terms only.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = init;
    for (long j = 0; j < (n < 131072 ? n : 131072); ++j) total += in[j];
    *out = total;
  }
};
