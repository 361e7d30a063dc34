import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def sum_kernel(x: tl.tensor, out: tl.tensor, n: tl.tensor, init: tl.tensor, BLOCK: tl.constexpr) -> None:
    # One program walks the whole array, so all but one of the GPU's multiprocessors idle.
    sums = tl.zeros([BLOCK], tl.float32)
    for block in range(tl.cdiv(n, BLOCK)):
        offsets = block * BLOCK + tl.arange(0, BLOCK)
        sums += tl.load(x + offsets, mask=offsets < n, other=0.0)
    tl.store(out, tl.sum(sums) + init)


def reduce(x: torch.Tensor, out: torch.Tensor, init: float) -> None:
    sum_kernel[(1,)](x, out, x.numel(), init, BLOCK)
