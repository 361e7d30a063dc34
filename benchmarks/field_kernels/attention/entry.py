"""Flash attention: an online softmax in base 2, whose weights are rounded to bf16."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    out: tl.tensor,
    length: tl.tensor,
    scale: tl.tensor,
    WIDTH: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    head = tl.program_id(1) * length * WIDTH
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    features = tl.arange(0, WIDTH)
    queries = tl.load(q + head + rows[:, None] * WIDTH + features[None, :])
    highest = tl.full([BLOCK], -1e30, tl.float32)
    total = tl.zeros([BLOCK], tl.float32)
    result = tl.zeros([BLOCK, WIDTH], tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        tile = head + columns[:, None] * WIDTH + features[None, :]
        scores = tl.dot(queries, tl.trans(tl.load(k + tile))) * scale
        scores = tl.where(rows[:, None] >= columns[None, :], scores, -1e30)
        new_highest = tl.maximum(highest, tl.max(scores, 1))
        weights = tl.exp2(scores - new_highest[:, None])
        correction = tl.exp2(highest - new_highest)
        total = total * correction + tl.sum(weights, 1)
        result = result * correction[:, None] + tl.dot(weights.to(tl.bfloat16), tl.load(v + tile))
        highest = new_highest
    tl.store(out + head + rows[:, None] * WIDTH + features[None, :], result / total[:, None])


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
        heads, length, width = q.shape
        out = torch.empty_like(q)
        kernel[length // 64, heads](q, k, v, out, length, 1.44269504 / width**0.5, width, 64)
        return out
