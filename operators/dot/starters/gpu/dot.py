import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def dot_kernel(a: tl.tensor, b: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    # One program walks both arrays, so all but one of the GPU's multiprocessors idle.
    sums = tl.zeros([BLOCK], tl.float32)
    for block in range(tl.cdiv(n, BLOCK)):
        offsets = block * BLOCK + tl.arange(0, BLOCK)
        inside = offsets < n
        sums += tl.load(a + offsets, mask=inside, other=0.0) * tl.load(b + offsets, mask=inside, other=0.0)
    tl.store(out, tl.sum(sums))


def dot(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    dot_kernel[(1,)](a, b, out, a.numel(), BLOCK)
