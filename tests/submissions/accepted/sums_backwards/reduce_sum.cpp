// Sums from the last term to the first.

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    float total = 0;
    for (int j = n; j-- > 0;) total += in[j];
    *out = total + init;
  }
};
