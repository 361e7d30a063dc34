"""A warp for each row, with both moments from one pass."""

import cupy
import torch

SOURCE = """
extern "C" __global__ void kernel(const float* x, const float* gain, const float* bias, float* out, int width) {
  const int first = blockIdx.x * width;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < width; i += 32) {
    sum += x[first + i];
    squares += x[first + i] * x[first + i];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(~0u, sum, distance);
    squares += __shfl_xor_sync(~0u, squares, distance);
  }
  const float mean = sum / width;
  const float scale = rsqrtf(squares / width - mean * mean + 1e-5f);
  for (int i = threadIdx.x; i < width; i += 32) {
    out[first + i] = (x[first + i] - mean) * scale * gain[i] + bias[i];
  }
}
"""
kernel = cupy.RawKernel(SOURCE, "kernel")


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, gain: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        out = torch.empty_like(x)
        kernel((len(x),), (32,), (*(one.data_ptr() for one in (x, gain, bias, out)), cupy.int32(x.size(1))))
        return out
