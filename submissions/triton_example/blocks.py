"""What the one-dimensional kernels share."""

import triton
import triton.language as tl


@triton.jit
def own_block(n: tl.tensor, BLOCK: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """This program's offsets, and which of them are inside the array."""
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    return offsets, offsets < n
