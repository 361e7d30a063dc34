// A plain sequential loop.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = init;
    for (int j = 0; j < n; ++j) total += in[j];
    *out = total;
  }
};
