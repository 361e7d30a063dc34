// Has 6 GiB of static arrays.
static volatile float a[1 << 29], b[1 << 29], c[1 << 29];

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { a[n] = b[n] + c[n]; }
};
