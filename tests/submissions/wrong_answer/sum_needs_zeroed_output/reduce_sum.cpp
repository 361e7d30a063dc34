// Adds into its output.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = init;
    for (long j = 0; j < n; ++j) total += in[j];
    *out += total;
  }
};
