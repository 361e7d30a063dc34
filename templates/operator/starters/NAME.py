import torch


def run(x: torch.Tensor, out: torch.Tensor) -> None:
    torch.mul(x, x, out=out)
