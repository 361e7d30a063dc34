// Right and slow: one element at a time.
template <class T>
struct TemplateAlgorithm {
  void run(const T* in, T* out, int n) {
    for (int i = 0; i < n; ++i) out[i] = in[i] * in[i];
  }
};
