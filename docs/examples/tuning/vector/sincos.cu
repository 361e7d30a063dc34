// Each thread takes one float4, and the last takes what is left over.
__global__ void four_at_once(const float* in, float* sines, float* cosines, unsigned n) {
  const unsigned i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 4 > n) {
    for (unsigned j = i; j < n; ++j) sincosf(in[j], sines + j, cosines + j);
    return;
  }
  const float4 x = *reinterpret_cast<const float4*>(in + i);
  float4 sine;
  float4 cosine;
  sincosf(x.x, &sine.x, &cosine.x);
  sincosf(x.y, &sine.y, &cosine.y);
  sincosf(x.z, &sine.z, &cosine.z);
  sincosf(x.w, &sine.w, &cosine.w);
  *reinterpret_cast<float4*>(sines + i) = sine;
  *reinterpret_cast<float4*>(cosines + i) = cosine;
}

template <class T>
struct SinCosAlgorithm {
  void sincos(const T* in, T* sin_out, T* cos_out, int n) {
    four_at_once<<<(n - 1) / 1024 + 1, 256>>>(in, sin_out, cos_out, n);
  }
};
