import torch
import triton
import triton.language as tl
from torch import Tensor

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def rank_kernel(
    keys: tl.tensor, ranks: tl.tensor, n: tl.tensor, DESCENDING: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    # A key's order in the high half, with -0 equal to +0 and every NaN above +Inf. Its index breaks ties.
    indices = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    bits = tl.load(keys + indices, mask=indices < n).to(tl.int32, bitcast=True)
    size = tl.minimum(bits & 0x7FFFFFFF, 0x7F800001)
    high = tl.where((bits < 0) & (size <= 0x7F800000), -size, size).to(tl.int64)
    tl.store(ranks + indices, ((-high if DESCENDING else high) << 32) + indices, mask=indices < n)


def topk(keys: Tensor, keys_out: Tensor, values: Tensor, values_out: Tensor, k: int, descending: bool) -> None:
    if keys.dtype != torch.float32:
        raise NotImplementedError  # the variant is then `unsupported`
    ranks = torch.empty_like(keys, dtype=torch.int64)
    rank_kernel[(triton.cdiv(keys.numel(), BLOCK),)](keys, ranks, keys.numel(), descending, BLOCK)
    order = torch.topk(ranks, k, largest=False).indices
    keys_out.copy_(keys[order])
    values_out.copy_(values[order])
