"""A program for each expert and each tile of columns."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    x: tl.tensor, experts: tl.tensor, bounds: tl.tensor, out: tl.tensor, width: tl.tensor, BLOCK: tl.constexpr
) -> None:
    expert = tl.program_id(0)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    end = tl.load(bounds + expert + 1)
    for first in range(tl.load(bounds + expert), end, BLOCK):
        rows = first + tl.arange(0, BLOCK)
        inside = rows[:, None] < end
        sums = tl.zeros([BLOCK, BLOCK], tl.float32)
        for start in range(0, width, BLOCK):
            inner = start + tl.arange(0, BLOCK)
            left = tl.load(x + rows[:, None] * width + inner[None, :], inside)
            sums += tl.dot(left, tl.load(experts + (expert * width + inner[:, None]) * width + columns[None, :]))
        tl.store(out + rows[:, None] * width + columns[None, :], sums, inside)


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, experts: torch.Tensor, bounds: torch.Tensor) -> torch.Tensor:
        out = torch.empty_like(x)
        kernel[len(experts), x.size(1) // 64](x, experts, bounds, out, x.size(1), 64)
        return out
