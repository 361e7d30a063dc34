"""Keeps the sum in f32, where the reference rounds it."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    x: tl.tensor,
    residual: tl.tensor,
    gain: tl.tensor,
    normed: tl.tensor,
    totals: tl.tensor,
    width: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    row = tl.program_id(0) * width + columns
    total = tl.load(x + row, inside, 0.0).to(tl.float32) + tl.load(residual + row, inside, 0.0)
    scale = tl.rsqrt(tl.sum(total * total, 0) / width + 1e-6)
    tl.store(normed + row, total * scale * tl.load(gain + columns, inside), inside)
    tl.store(totals + row, total, inside)


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, residual: torch.Tensor, gain: torch.Tensor) -> tuple[torch.Tensor, ...]:
        normed, totals = torch.empty_like(x), torch.empty_like(x)
        kernel[(len(x),)](x, residual, gain, normed, totals, x.size(1), triton.next_power_of_2(x.size(1)))
        return normed, totals
