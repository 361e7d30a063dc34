"""The inputs of a case, and the answer that entries are held against."""

from typing import Any

import torch


def make_inputs(case: Any, generator: torch.Generator) -> dict[str, torch.Tensor]:
    """`case` has the parameters of operator.yaml, and dataset, variant, dtype and device."""
    return {"x": torch.randn(case.n, dtype=case.dtype, device=case.device, generator=generator)}


def reference(x: torch.Tensor) -> dict[str, torch.Tensor]:
    return {"out": x * x}
