"""A problem in KernelBench's format whose output does not depend on its input."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.softmax(x, dim=1).sum(dim=1)


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    return [torch.rand(8, 8)]
