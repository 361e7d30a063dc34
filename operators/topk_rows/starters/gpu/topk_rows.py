import torch
import triton
import triton.language as tl
from torch import Tensor

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def tag_kernel(
    keys: tl.tensor, tags: tl.tensor, n: tl.tensor, width: tl.tensor, DESCENDING: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    # A key's order in the high half, with -0 equal to +0 and every NaN above +Inf. Its column breaks ties.
    offsets = tl.program_id(0).to(tl.int64) * BLOCK + tl.arange(0, BLOCK)
    bits = tl.load(keys + offsets, mask=offsets < n).to(tl.int32, bitcast=True)
    size = tl.minimum(bits & 0x7FFFFFFF, 0x7F800001)
    high = tl.where((bits < 0) & (size <= 0x7F800000), -size, size).to(tl.int64)
    tl.store(tags + offsets, ((-high if DESCENDING else high) << 32) + offsets % width, mask=offsets < n)


def topk(keys: Tensor, keys_out: Tensor, indices_out: Tensor, k: int, descending: bool) -> None:
    tags = torch.empty_like(keys, dtype=torch.int64)
    n = keys.numel()
    tag_kernel[(triton.cdiv(n, BLOCK),)](keys.float(), tags, n, keys.shape[1], descending, BLOCK)
    order = torch.topk(tags, k, dim=1, largest=False).indices
    keys_out.copy_(keys.gather(1, order))
    indices_out.copy_(order)
