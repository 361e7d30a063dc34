import torch


def gemm(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> None:
    """To leave a type out, raise NotImplementedError for it."""
    sums = torch.promote_types(a.dtype, torch.float32)
    # A library's sum may begin with a product of -0. Adding 0 makes that +0.
    c.copy_(a.to(sums) @ b.to(sums) + 0)
