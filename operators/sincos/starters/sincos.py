import torch


def sincos(x: torch.Tensor, sin_out: torch.Tensor, cos_out: torch.Tensor) -> None:
    torch.sin(x, out=sin_out)
    torch.cos(x, out=cos_out)
