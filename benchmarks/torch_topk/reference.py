"""torch.topk does not keep equal keys in order, so only its keys are returned. It still finds the indices."""

from typing import Any

import torch


def make_inputs(case: Any, generator: torch.Generator) -> dict[str, Any]:
    keys = torch.rand(case.rows, case.columns, device=case.device, generator=generator) * 2000 - 1000
    # Otherwise the greatest keys of a long row are the same in every call, within the tolerance.
    keys *= 0.5 + torch.rand(1, device=case.device, generator=generator) / 2
    return {"keys": keys.to(case.dtype), "k": case.k}


def reference(keys: torch.Tensor, k: int) -> dict[str, torch.Tensor]:
    return {"keys_out": torch.topk(keys, k, dim=1).values}
