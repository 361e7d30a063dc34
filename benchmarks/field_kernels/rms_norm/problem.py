"""A residual sum and its RMS norm, in bf16."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, residual: torch.Tensor, gain: torch.Tensor) -> tuple[torch.Tensor, ...]:
        total = x + residual
        scale = torch.rsqrt(total.float().square().mean(-1, keepdim=True) + 1e-6)
        return (total.float() * scale).bfloat16() * gain, total


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    return [torch.randn(2048, 3000).bfloat16(), torch.randn(2048, 3000).bfloat16(), torch.randn(3000).bfloat16()]
