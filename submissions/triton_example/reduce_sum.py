"""A sum in two launches: enough programs to fill the GPU each add up a share, and then one adds up theirs."""

import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
BLOCK = 4096
MOST_PROGRAMS = 1024


@triton.jit
def sum_kernel(x: tl.tensor, out: tl.tensor, n: tl.tensor, init: tl.tensor, BLOCK: tl.constexpr) -> None:
    sums = tl.zeros([BLOCK], tl.float32)
    for block in range(tl.program_id(0), tl.cdiv(n, BLOCK), tl.num_programs(0)):
        offsets = block * BLOCK + tl.arange(0, BLOCK)
        sums += tl.load(x + offsets, mask=offsets < n, other=0.0)
    tl.store(out + tl.program_id(0), tl.sum(sums) + init)


def reduce(x: torch.Tensor, out: torch.Tensor, init: float) -> None:
    programs = min(triton.cdiv(x.numel(), BLOCK), MOST_PROGRAMS)
    shares = x.new_empty(programs)
    sum_kernel[(programs,)](x, shares, x.numel(), 0.0, BLOCK, num_warps=8)
    sum_kernel[(1,)](shares, out, programs, init, MOST_PROGRAMS)
