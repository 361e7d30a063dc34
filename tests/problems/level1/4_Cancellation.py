"""A problem in KernelBench's format whose reference is far less accurate than that benchmark's tolerance."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return (x + 30_000) - 30_000


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    return [torch.rand(1000)]
