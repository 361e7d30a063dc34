"""Activations in f16 times 4-bit weights, which have a scale for each 64 rows."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, packed: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
        levels = torch.stack([packed & 15, packed >> 4], 1).flatten(0, 1).float() - 8
        return (x.float() @ (levels * scales.float().repeat_interleave(64, 0))).half()


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    packed = torch.randint(256, (1024, 1024), dtype=torch.uint8)
    return [torch.randn(256, 2048).half(), packed, (torch.rand(32, 1024) / 50 + 0.005).half()]
