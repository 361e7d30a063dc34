import torch
from torch import Tensor


def sort(keys: Tensor, keys_out: Tensor, values: Tensor, values_out: Tensor, descending: bool) -> None:
    order = torch.sort(keys, stable=True, descending=descending).indices
    keys_out.copy_(keys[order])
    values_out.copy_(values[order])
