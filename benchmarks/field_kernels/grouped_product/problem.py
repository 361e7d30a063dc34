"""Each run of tokens times its own expert's matrix."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, x: torch.Tensor, experts: torch.Tensor, bounds: torch.Tensor) -> torch.Tensor:
        runs = x.split(bounds.diff().tolist())
        return torch.cat([run @ expert for run, expert in zip(runs, experts, strict=True)])


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    bounds = torch.cat([torch.tensor([0, 4096]), torch.randint(4096, (7,))]).sort().values.int()
    return [torch.randn(4096, 512).bfloat16(), (torch.randn(8, 512, 512) / 22).bfloat16(), bounds]
