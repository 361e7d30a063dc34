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
    # Integers in the order of the keys, with -0 equal to +0 and every NaN above +Inf.
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    bits = tl.load(keys + offsets, mask=offsets < n).to(tl.int32, bitcast=True)
    magnitude = tl.minimum(bits & 0x7FFFFFFF, 0x7F800001)
    rank = tl.where((bits < 0) & (magnitude <= 0x7F800000), -magnitude, magnitude)
    tl.store(ranks + offsets, -rank if DESCENDING else rank, mask=offsets < n)


def sort(keys: Tensor, keys_out: Tensor, values: Tensor, values_out: Tensor, descending: bool) -> None:
    if keys.dtype != torch.float32:
        raise NotImplementedError  # the variant is then `unsupported`
    ranks = torch.empty_like(values)
    rank_kernel[(triton.cdiv(keys.numel(), BLOCK),)](keys, ranks, keys.numel(), descending, BLOCK)
    order = torch.sort(ranks, stable=True).indices
    keys_out.copy_(keys[order])
    values_out.copy_(values[order])
