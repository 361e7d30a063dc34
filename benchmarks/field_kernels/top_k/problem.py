"""A router's eight best experts for each token, and their weights."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, logits: torch.Tensor) -> tuple[torch.Tensor, ...]:
        best, experts = logits.topk(8)
        return best.softmax(-1), experts.int()


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    return [torch.randn(4096, 256)]
