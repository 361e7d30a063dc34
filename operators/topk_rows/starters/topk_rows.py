import torch
from torch import Tensor


def topk(keys: Tensor, keys_out: Tensor, indices_out: Tensor, k: int, descending: bool) -> None:
    # torch.topk is faster, but does not keep equal keys in order.
    order = torch.sort(keys, dim=1, stable=True, descending=descending).indices[:, :k]
    keys_out.copy_(keys.gather(1, order))
    indices_out.copy_(order)
