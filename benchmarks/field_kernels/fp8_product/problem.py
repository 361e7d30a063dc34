"""A product of e4m3 matrices, with a scale for each row of either."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, a: torch.Tensor, b: torch.Tensor, of_a: torch.Tensor, of_b: torch.Tensor) -> torch.Tensor:
        return ((a.float() * of_a[:, None]) @ (b.float() * of_b[:, None]).T).bfloat16()


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    a, b = (torch.randn(1024, 2048).to(torch.float8_e4m3fn) for _ in range(2))
    return [a, b, torch.rand(1024) + 0.5, torch.rand(1024) + 0.5]
