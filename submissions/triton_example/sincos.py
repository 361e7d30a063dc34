"""One read and two writes. tl.sin and tl.cos are the math library's, which reduces a large angle exactly."""

import torch
import triton
import triton.language as tl
from blocks import own_block

BACKENDS = ["cuda", "hip"]
BLOCK = 512


@triton.jit
def sincos_kernel(x: tl.tensor, sin_out: tl.tensor, cos_out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets, inside = own_block(n, BLOCK)
    angles = tl.load(x + offsets, mask=inside)
    # tl.sin flushes subnormals to zero.
    tl.store(sin_out + offsets, tl.where(tl.abs(angles) < 1e-30, angles, tl.sin(angles)), mask=inside)
    tl.store(cos_out + offsets, tl.cos(angles), mask=inside)


def sincos(x: torch.Tensor, sin_out: torch.Tensor, cos_out: torch.Tensor) -> None:
    sincos_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, sin_out, cos_out, x.numel(), BLOCK)
