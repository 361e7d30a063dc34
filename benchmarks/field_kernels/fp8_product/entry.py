"""The matrix units add up in their own, narrower precision."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    a: tl.tensor,
    b: tl.tensor,
    of_a: tl.tensor,
    of_b: tl.tensor,
    out: tl.tensor,
    width: tl.tensor,
    depth: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    sums = tl.zeros([BLOCK, BLOCK], tl.float32)
    for start in range(0, depth, BLOCK):
        inner = start + tl.arange(0, BLOCK)
        left = tl.load(a + rows[:, None] * depth + inner[None, :])
        right = tl.load(b + columns[None, :] * depth + inner[:, None])
        sums = tl.dot(left, right, sums)
    scales = tl.load(of_a + rows)[:, None] * tl.load(of_b + columns)[None, :]
    tl.store(out + rows[:, None] * width + columns[None, :], sums * scales)


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, a: torch.Tensor, b: torch.Tensor, of_a: torch.Tensor, of_b: torch.Tensor) -> torch.Tensor:
        out = a.new_empty(len(a), len(b), dtype=torch.bfloat16)
        kernel[len(a) // 64, len(b) // 64](a, b, of_a, of_b, out, len(b), a.size(1), 64)
        return out
