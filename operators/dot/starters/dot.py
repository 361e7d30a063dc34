import torch


def dot(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    out[0] = (a * b).sum()
