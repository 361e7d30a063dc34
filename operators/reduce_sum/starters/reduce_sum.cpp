// Right and slow: a plain loop.
template <class In, class Out>
class ReduceSumAlgorithm {
 public:
  void reduce(const In* in, Out* out, int n, Out init) {
    Out total = init;
    for (int i = 0; i < n; ++i) total += in[i];
    *out = total;
  }
};
