import torch


def gemm(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> None:
    """To leave a type out, raise NotImplementedError for it."""
    if a.element_size() == 1:  # in the variant fp8, b is n by k and c is bf16
        b = b.T
    sums = torch.promote_types(c.dtype, torch.float32)
    # A library's sum may begin with a product of -0. Adding 0 makes that +0.
    c.copy_(a.to(sums) @ b.to(sums) + 0)
