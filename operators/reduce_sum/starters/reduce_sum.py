import torch


def reduce(x: torch.Tensor, out: torch.Tensor, init: float) -> None:
    out[0] = x.sum() + init
