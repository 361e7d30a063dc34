// One kernel, which is entered both as a .cu file and through load_inline.
#pragma once

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  const unsigned first = 4 * ((blockIdx.x * blockDim.x) + threadIdx.x);
  if (first + 4 <= n) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(out + first) = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
    return;
  }
  for (unsigned i = first; i < n; ++i) out[i] = a[i] + b[i];
}

inline void launch_add(const float* a, const float* b, float* out, int n) {
  add_kernel<<<(n + 1023) / 1024, 256>>>(a, b, out, n);
}
