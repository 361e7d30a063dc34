import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
BLOCK = 128


@triton.jit
def sincos_kernel(x: tl.tensor, sin_out: tl.tensor, cos_out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    # In double precision, which is accurate beyond doubt, and slow.
    angles = tl.load(x + offsets, mask=inside).to(tl.float64)
    tl.store(sin_out + offsets, tl.sin(angles).to(tl.float32), mask=inside)
    tl.store(cos_out + offsets, tl.cos(angles).to(tl.float32), mask=inside)


def sincos(x: torch.Tensor, sin_out: torch.Tensor, cos_out: torch.Tensor) -> None:
    sincos_kernel[(triton.cdiv(x.numel(), BLOCK),)](x, sin_out, cos_out, x.numel(), BLOCK)
