// Right elementwise operations to mutate: vectors with a tail, tiles for long inputs, and shortcuts by the scalar.
constexpr int kLanes = 8;
constexpr int kTile = 1024;
constexpr int kTilesFrom = 20000;

template <class Element>
void in_vectors(int first, int end, Element element) {
  int i = first;
  for (; i + kLanes <= end; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) element(i + lane);
  }
  for (; i < end; ++i) element(i);
}

template <class Element>
void for_all(int n, Element element) {
  if (n % kTile == 0) {
    for (int first = 0; first < n; first += kTile) in_vectors(first, first + kTile, element);
  } else if (n >= kTilesFrom) {
    const int tiles = n / kTile;
    for (int tile = 0; tile < tiles; ++tile) in_vectors(tile * kTile, (tile + 1) * kTile, element);
    in_vectors(n - n % kTile, n, element);
  } else {
    in_vectors(0, n, element);
  }
}

template <class T>
struct ElementwiseAlgorithm {
  void add_inplace(T* a, const T* b, int n) {
    for_all(n, [=](int i) { a[i] += b[i]; });
  }

  void add_scalar(const T* a, T scalar, T* out, int n) {
    if (scalar == 0 && __builtin_signbit(scalar) != 0) {
      for (int i = 0; i < n; ++i) out[i] = a[i];
    } else if (__builtin_isnan(scalar) != 0) {
      for (int i = 0; i < n; ++i) out[i] = scalar;
    } else {
      for_all(n, [=](int i) { out[i] = a[i] + scalar; });
    }
  }
};
