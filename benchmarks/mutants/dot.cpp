// A right dot product to mutate: four streams for aligned sizes, and lanes with a masked tail, in chunks if long.
constexpr int kLanes = 8;
constexpr int kAlignment = 128;
constexpr int kChunk = 50000;
constexpr int kChunksFrom = 1500000;

inline float masked_dot(const float* a, const float* b, int n) {
  float lanes[kLanes] = {};
  int i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] += a[i + lane] * b[i + lane];
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    if (i + lane < n) lanes[lane] += a[i + lane] * b[i + lane];
  }
  const float low = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
  const float high = (lanes[4] + lanes[5]) + (lanes[6] + lanes[7]);
  return low + high;
}

inline float streamed_dot(const float* a, const float* b, int n) {
  const int quarter = n / 4;
  float total = 0;
  for (int i = 0; i < quarter; i += kAlignment / 4) {
    for (int stream = 0; stream < 4; ++stream) {
      const int first = stream * quarter + i;
      total += masked_dot(a + first, b + first, kAlignment / 4);
    }
  }
  return total;
}

inline float chunked_dot(const float* a, const float* b, int n) {
  const int chunks = (n + kChunk - 1) / kChunk;
  double total = 0;
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const int first = chunk * kChunk;
    const int length = chunk == chunks - 1 ? n - first : kChunk;
    total += masked_dot(a + first, b + first, length);
  }
  return static_cast<float>(total);
}

template <class T>
struct DotAlgorithm {
  void dot(const T* a, const T* b, T* out, int n) {
    if (n == 1) {
      *out = a[0] * b[0];
    } else if (n >= kChunksFrom) {
      *out = chunked_dot(a, b, n);
    } else if (n % kAlignment == 0) {
      *out = streamed_dot(a, b, n);
    } else {
      *out = masked_dot(a, b, n);
    }
  }
};
