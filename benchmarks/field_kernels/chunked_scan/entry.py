"""Attention within each chunk, and a state in f32 from chunk to chunk."""

import torch
import triton
import triton.language as tl


@triton.jit
def kernel(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    log_gate: tl.tensor,
    out: tl.tensor,
    length: tl.tensor,
    WIDTH: tl.constexpr,
    CHUNK: tl.constexpr,
) -> None:
    steps = tl.arange(0, CHUNK)
    state = tl.zeros([WIDTH, WIDTH], tl.float32)
    for start in range(0, length, CHUNK):
        rows = tl.program_id(0) * length + start + steps
        tile = rows[:, None] * WIDTH + tl.arange(0, WIDTH)[None, :]
        queries, keys, values = tl.load(q + tile), tl.load(k + tile), tl.load(v + tile)
        gates = tl.load(log_gate + rows)
        decay = tl.cumsum(gates, 0)
        whole = tl.sum(gates, 0)
        between = tl.where(steps[:, None] >= steps[None, :], tl.exp(decay[:, None] - decay[None, :]), 0.0)
        within = tl.dot((tl.dot(queries, tl.trans(keys)) * between).to(tl.bfloat16), values)
        earlier = tl.dot(queries, state.to(tl.bfloat16)) * tl.exp(decay)[:, None]
        tl.store(out + tile, within + earlier)
        faded = (keys * tl.exp(whole - decay)[:, None]).to(tl.bfloat16)
        state = state * tl.exp(whole) + tl.dot(tl.trans(faded), values)


class ModelNew(torch.nn.Module):  # type: ignore[misc]
    def forward(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, log_gate: torch.Tensor) -> torch.Tensor:
        out = torch.empty_like(v)
        kernel[(len(q),)](q, k, v, log_gate, out, q.size(1), q.size(2), 64)
        return out
