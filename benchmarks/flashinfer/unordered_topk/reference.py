"""Any k greatest keys are right, in any order, if each comes with a column of its own that holds it."""

from typing import Any

import torch

Tensors = dict[str, torch.Tensor]


def make_inputs(case: Any, generator: torch.Generator) -> dict[str, Any]:
    if case.dataset == "normal":
        keys = torch.randn(case.rows, case.columns, device=case.device, generator=generator)
    else:
        keys = torch.rand(case.rows, case.columns, device=case.device, generator=generator) * 2000 - 1000
    return {"keys": keys.to(case.dtype), "k": case.k}


def reference(keys: torch.Tensor, k: int) -> Tensors:
    greatest = torch.topk(keys, k, dim=1)
    return {"keys_out": greatest.values, "indices_out": greatest.indices.int()}


def check(inputs: dict[str, Any], outputs: Tensors, expected: Tensors) -> str | None:
    keys, columns = inputs["keys"], outputs["indices_out"].long()
    if not torch.equal(outputs["keys_out"].sort(descending=True).values, expected["keys_out"]):
        return "keys_out does not hold the greatest keys"
    if columns.min() < 0 or columns.max() >= keys.shape[1] or (columns.sort().values.diff() == 0).any():
        return "indices_out has a column that is outside its row or comes twice"
    if not torch.equal(keys.gather(1, columns), outputs["keys_out"]):
        return "indices_out has a column that holds another key"
    return None
