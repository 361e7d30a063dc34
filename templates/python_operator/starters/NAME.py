import torch


def template_function(x: torch.Tensor, out: torch.Tensor) -> None:
    torch.mul(x, x, out=out)
