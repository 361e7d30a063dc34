import torch
import triton
import triton.language as tl
from torch import Tensor

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def rank_kernel(keys: tl.tensor, ranks: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    # Integers in the order of the keys, with -0 equal to +0 and every NaN above +Inf.
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    key = tl.load(keys + offsets, mask=offsets < n)
    if key.dtype == tl.float64:
        bits = key.to(tl.int64, bitcast=True)
        magnitude = tl.minimum(bits & 0x7FFFFFFFFFFFFFFF, 0x7FF0000000000001)
        is_number = magnitude <= 0x7FF0000000000000
    else:
        bits = key.to(tl.int32, bitcast=True)
        magnitude = tl.minimum(bits & 0x7FFFFFFF, 0x7F800001)
        is_number = magnitude <= 0x7F800000
    tl.store(ranks + offsets, tl.where((bits < 0) & is_number, -magnitude, magnitude), mask=offsets < n)


def ranks_of(keys: Tensor) -> Tensor:
    if not keys.is_floating_point():
        return keys
    if keys.dtype != torch.float64:
        keys = keys.float()
    ranks = torch.empty_like(keys, dtype=torch.int64 if keys.dtype == torch.float64 else torch.int32)
    rank_kernel[(triton.cdiv(keys.numel(), BLOCK),)](keys, ranks, keys.numel(), BLOCK)
    return ranks


def topk(keys: Tensor, keys_out: Tensor, values: Tensor, values_out: Tensor, k: int, descending: bool) -> None:
    # torch.topk is faster, but does not keep equal keys in order.
    order = torch.sort(ranks_of(keys), stable=True, descending=descending).indices[:k]
    keys_out.copy_(keys[order])
    values_out.copy_(values[order])
