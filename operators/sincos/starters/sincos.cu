// Right and slow: one element a thread.
__global__ void both(const float* in, float* sin_out, float* cos_out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sincosf(in[i], sin_out + i, cos_out + i);
}

template <class T>
class SinCosAlgorithm {
 public:
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    both<<<(n - 1) / 256 + 1, 256>>>(in, sin_out, cos_out, n);
  }
};
