"""Unpacks each tile of weights to f16."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    x: tl.tensor,
    packed: tl.tensor,
    scales: tl.tensor,
    out: tl.tensor,
    width: tl.tensor,
    depth: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    sums = tl.zeros([BLOCK, BLOCK], tl.float32)
    for group in range(0, depth // BLOCK):
        inner = group * BLOCK + tl.arange(0, BLOCK)
        pairs = tl.load(packed + (inner[:, None] // 2) * width + columns[None, :]).to(tl.int32)
        levels = ((pairs >> (inner[:, None] % 2 * 4)) & 15) - 8
        weights = levels.to(tl.float16) * tl.load(scales + group * width + columns)[None, :]
        sums += tl.dot(tl.load(x + rows[:, None] * depth + inner[None, :]), weights)
    tl.store(out + rows[:, None] * width + columns[None, :], sums)


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, packed: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
        out = x.new_empty(len(x), packed.size(1))
        kernel[len(x) // 64, out.size(1) // 64](x, packed, scales, out, out.size(1), x.size(1), 64)
        return out
