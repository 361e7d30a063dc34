"""Causal attention in bf16."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
        scores = q.float() @ k.float().mT / q.size(-1) ** 0.5
        later = torch.ones_like(scores[0], dtype=torch.bool).triu(1)
        return (scores.masked_fill(later, -torch.inf).softmax(-1) @ v.float()).bfloat16()


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    return [torch.randn(16, 1024, 64).bfloat16() for _ in range(3)]
