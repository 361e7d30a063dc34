"""Linear attention whose state decays by a gate at each step."""

import torch


class Model(torch.nn.Module):  # type: ignore[misc]
    def forward(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, log_gate: torch.Tensor) -> torch.Tensor:
        decay = log_gate.cumsum(-1)
        between = decay[:, :, None] - decay[:, None, :]
        later = torch.ones_like(between[0], dtype=torch.bool).triu(1)
        return ((q.float() @ k.float().mT * between.masked_fill(later, -torch.inf).exp()) @ v.float()).bfloat16()


def get_init_inputs() -> list[int]:
    return []


def get_inputs() -> list[torch.Tensor]:
    log_gate = torch.nn.functional.logsigmoid(torch.randn(16, 1024) + 4)
    return [*(torch.randn(16, 1024, 64).bfloat16() for _ in range(3)), log_gate]
