import torch
from torch import Tensor


def topk(keys: Tensor, keys_out: Tensor, values: Tensor, values_out: Tensor, k: int, descending: bool) -> None:
    # torch.topk is faster, but does not keep equal keys in order.
    order = torch.sort(keys, stable=True, descending=descending).indices[:k]
    keys_out.copy_(keys[order])
    values_out.copy_(values[order])
