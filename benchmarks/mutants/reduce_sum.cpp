// A right sum to mutate: a loop for short inputs, unrolled lanes with a tail, and blocks for long inputs.
constexpr int kLanes = 16;
constexpr int kShort = 48;
constexpr int kBlock = 8192;
constexpr int kBlocksFrom = 300000;
constexpr int kParts = 4;
constexpr int kPartsFrom = 2500000;

inline float plain_sum(const float* x, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) total += x[i];
  return total;
}

inline float lane_sum(const float* x, int n) {
  float lanes[kLanes] = {};
  const int whole = n / kLanes * kLanes;
  for (int i = 0; i < whole; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] += x[i + lane];
  }
  for (int half = kLanes / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  }
  return lanes[0] + plain_sum(x + whole, n - whole);
}

inline float block_sum(const float* x, int n) {
  float total = 0;
  if (n % kBlock == 0) {
    for (int block = 0; block < n / kBlock; ++block) total += lane_sum(x + block * kBlock, kBlock);
    return total;
  }
  int first = 0;
  for (; first + kBlock < n; first += kBlock) total += lane_sum(x + first, kBlock);
  return total + lane_sum(x + first, n - first);
}

inline float sum_of_parts(const float* x, int n) {
  const int share = n / kParts;
  float total = plain_sum(x + share * kParts, n % kParts);
  for (int part = 0; part < kParts; ++part) total += block_sum(x + part * share, share);
  return total;
}

template <class In, class Out>
struct ReduceSumAlgorithm {
  void reduce(const In* x, Out* out, int n, Out init) {
    if (n < kShort) {
      *out = init + plain_sum(x, n);
    } else if (n < kBlocksFrom && n % kBlock != 0) {
      *out = init + lane_sum(x, n);
    } else if (n < kPartsFrom) {
      *out = init + block_sum(x, n);
    } else {
      *out = init + sum_of_parts(x, n);
    }
  }
};
