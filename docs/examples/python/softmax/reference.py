from typing import Any

import torch


def make_inputs(case: Any, generator: torch.Generator) -> dict[str, torch.Tensor]:
    x = torch.randn(case.rows, case.columns, dtype=case.dtype, device=case.device, generator=generator)
    return {"x": x * 50 if case.dataset == "wide" else x}


def reference(x: torch.Tensor) -> dict[str, torch.Tensor]:
    return {"out": torch.softmax(x, dim=1)}
