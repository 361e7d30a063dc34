import torch


def add(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    torch.add(a, b, out=out)


def multiply(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    torch.mul(a, b, out=out)


def cos(a: torch.Tensor, out: torch.Tensor) -> None:
    torch.cos(a, out=out)


def add_inplace(a: torch.Tensor, b: torch.Tensor) -> None:
    a.add_(b)


def add_scalar(a: torch.Tensor, scalar: float, out: torch.Tensor) -> None:
    torch.add(a, scalar, out=out)
