// A sum for `tune`, which is right only if STEP is 1.
template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) {
    double total = init;
    for (int i = 0; i < n; i += STEP) total += in[i];
    *out = static_cast<Out>(total);
  }
};
