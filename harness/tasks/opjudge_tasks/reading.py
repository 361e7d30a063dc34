"""Finds the inputs that a right entry need not read in full, so that a floor does not count them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from opjudge_tasks.interception import Interceptor, tensors_among

SELECTING = {
    *("index", "index_select", "gather", "take", "embedding", "_embedding_bag", "masked_select", "searchsorted"),
    *("tril", "triu", "where", "masked_fill", "masked_fill_", "nll_loss_forward", "grid_sampler_2d"),
    *("index_put", "index_put_", "index_copy", "index_copy_", "scatter", "scatter_", "copy_"),
}


class Reads(Interceptor):
    def __init__(self) -> None:
        super().__init__()
        self.used: set[int] = set()  # addresses of storages
        # The numbers of elements of the tensors that a part was taken from. A converted copy has its original's.
        self.selected_from: set[int] = set()

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        operands = list(tensors_among([*args, *kwargs.values()]))
        if operator.is_view:
            if sum(part.numel() for part in tensors_among([result])) < operands[0].numel():
                self.selected_from.add(operands[0].numel())
        elif not name.endswith("_like") and not name.startswith("new_"):
            self.used.update(one.untyped_storage().data_ptr() for one in operands)
        if name in SELECTING:
            self.selected_from.update(one.numel() for one in (operands if name == "where" else operands[:1]))
        return result


def unread_bytes(inputs: dict[str, Any], reference: Callable[[dict[str, Any]], Any]) -> int:
    """It errs towards more: all of a mask counts, and all of an input that the reference takes a part of."""
    tensors = {name: one for name, one in inputs.items() if isinstance(one, torch.Tensor)}
    reads = Reads()
    try:
        with reads:
            reference(inputs)
    except Exception:  # as with operators that cannot be intercepted
        reads.used.clear()

    def is_read(name: str, tensor: torch.Tensor) -> bool:
        is_used = tensor.untyped_storage().data_ptr() in reads.used
        return is_used and tensor.numel() not in reads.selected_from and "mask" not in name.lower()

    return sum(int(tensor.nbytes) for name, tensor in tensors.items() if not is_read(name, tensor))
