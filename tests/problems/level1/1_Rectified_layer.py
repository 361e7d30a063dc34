"""A problem in KernelBench's format, with weights, labels and random numbers."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = torch.nn.Embedding(5, width)

    def forward(self, x: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        return torch.relu(x) * self.table(labels) * torch.rand_like(x)


def get_init_inputs() -> list[int]:
    return [64]


def get_inputs() -> list[torch.Tensor]:
    return [torch.rand(16, 64), torch.randint(5, [16])]
