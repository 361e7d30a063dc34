"""A warp for each token takes the largest eight times over."""

import cupy
import torch

SOURCE = """
extern "C" __global__ void kernel(const float* logits, float* weights, int* experts) {
  float own[8], first = 0, total = 0, term = 0;
  for (int i = 0; i < 8; ++i) own[i] = logits[blockIdx.x * 256 + i * 32 + threadIdx.x];
  for (int rank = 0; rank < 8; ++rank) {
    float best = -3e38f;
    int expert = 0;
    for (int i = 0; i < 8; ++i) {
      if (own[i] > best) best = own[i], expert = i * 32 + threadIdx.x;
    }
    for (int distance = 16; distance > 0; distance /= 2) {
      const float other = __shfl_xor_sync(~0u, best, distance);
      const int its = __shfl_xor_sync(~0u, expert, distance);
      if (other > best || (other == best && its > expert)) best = other, expert = its;
    }
    if (expert % 32 == threadIdx.x) own[expert / 32] = -3e38f;
    if (rank == 0) first = best;
    total += __expf(best - first);
    if (threadIdx.x == rank) term = __expf(best - first), experts[blockIdx.x * 8 + rank] = expert;
  }
  if (threadIdx.x < 8) weights[blockIdx.x * 8 + threadIdx.x] = term / total;
}
"""
kernel = cupy.RawKernel(SOURCE, "kernel")


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, logits: torch.Tensor) -> tuple[torch.Tensor, ...]:
        weights = logits.new_empty(len(logits), 8)
        experts = torch.empty_like(weights, dtype=torch.int32)
        kernel((len(logits),), (32,), (logits.data_ptr(), weights.data_ptr(), experts.data_ptr()))
        return weights, experts
