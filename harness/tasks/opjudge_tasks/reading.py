"""Finds the parts of the inputs that a right entry need not read, so that a floor does not count them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from opjudge_tasks.distance import PIECE
from opjudge_tasks.interception import Interceptor, address_of, tensors_among
from opjudge_tasks.layout import Layout

# These read one element of their first operand for each of their result.
GATHERING = {"index", "index_select", "gather", "take", "embedding", "masked_select"}
# These need only some elements of their first operand, and `where` only some of its last two.
PICKING = {
    *GATHERING,
    *("_embedding_bag", "searchsorted"),
    *("tril", "triu", "where", "masked_fill", "masked_fill_", "nll_loss_forward", "grid_sampler_2d"),
    *("index_put", "index_put_", "index_copy", "index_copy_", "scatter", "scatter_"),
}
OVERWRITING = {"copy_", "fill_", "zero_"}
COPYING = {"clone", "_to_copy"}


class Use(NamedTuple):
    """A view of an input that an operator has read."""

    name: str
    layout: Layout
    offset: int
    is_compared: bool


def is_whole(tensor: torch.Tensor) -> bool:
    return bool(tensor.nbytes == tensor.untyped_storage().nbytes() and 0 not in tensor.stride())


class Reads(Interceptor):
    def __init__(self, inputs: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self.uses: set[Use] = set()
        self.gathered: Counter[str] = Counter()  # elements, by the input's name
        self._inputs = inputs
        self._names = {address_of(one): name for name, one in inputs.items()}  # of inputs and their copies
        self._blank: set[int] = set()  # addresses of storages that were made from nothing, such as an output's
        # The numbers of elements of computed tensors of which only a part was needed. A view with as many elements
        # may have served only to compute such a one.
        self._partly_needed: set[int] = set()

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        operands, results = list(tensors_among([*args, *kwargs.values()])), list(tensors_among([result]))
        if operator.is_view:
            if sum(part.numel() for part in results) < operands[0].numel():
                self._note_partly_needed(operands[:1])
            return result
        is_blank = not operands or name.endswith("_like") or name.startswith("new_")
        is_copy = name in COPYING and is_whole(operands[0]) and result.stride() == operands[0].stride()
        copied = self._names.get(address_of(operands[0])) if is_copy else None
        if not is_blank and not is_copy and all(one.numel() for one in results):
            self._note_operands(name, operands, any(one.dtype == torch.bool for one in results))
        if name in GATHERING and (table := self._names.get(address_of(operands[0]))):
            self.gathered[table] += results[0].numel()
        for address in map(address_of, filter(is_whole, results)):  # it may have been another tensor's
            self._names.pop(address, None)
            self._blank.discard(address)
            if is_blank:
                self._blank.add(address)
            if copied:
                self._names[address] = copied
        return result

    def _note_operands(self, name: str, operands: list[torch.Tensor], compares: bool) -> None:
        if name in PICKING:
            self._note_partly_needed(operands[1:] if name == "where" else operands[:1])
        if name in PICKING or name in OVERWRITING:
            operands = operands[:1] if name == "where" else operands[1:]
        for one in operands:
            if input_name := self._names.get(address_of(one)):
                self.uses.add(Use(input_name, Layout.of(one), one.storage_offset(), compares))

    def _note_partly_needed(self, tensors: list[torch.Tensor]) -> None:
        for one in tensors:
            if address_of(one) not in self._names and address_of(one) not in self._blank:
                self._partly_needed.add(one.numel())

    def bytes_read(self, name: str) -> int:
        tensor = self._inputs[name]
        elements = tensor.untyped_storage().nbytes() // tensor.element_size()
        uses = [
            use
            for use in self.uses
            if use.name == name
            and (use.is_compared or use.layout.elements not in self._partly_needed)
            and use.offset + use.layout.span <= elements  # a view of a narrower type has more
        ]
        if any(use.layout.elements == use.layout.span == elements for use in uses):
            return int(tensor.nbytes)
        is_read = torch.zeros(elements if uses else 0, dtype=torch.bool, device=tensor.device)
        for use in uses:
            is_read.as_strided(use.layout.shape, use.layout.strides, use.offset).fill_(True)
        count = self.gathered[name] + sum(int(piece.sum()) for piece in is_read.split(PIECE))
        return int(min(count, tensor.numel()) * tensor.element_size())


def unread_bytes(inputs: dict[str, Any], reference: Callable[[dict[str, Any]], Any]) -> int:
    """It errs towards more: all of a mask counts, and all that served only a partly needed result."""
    tensors = {name: one for name, one in inputs.items() if isinstance(one, torch.Tensor)}
    reads = Reads(tensors)
    try:
        with reads:
            reference(inputs)
    except Exception:  # as with operators that cannot be intercepted
        reads = Reads(tensors)
    read = sum(reads.bytes_read(name) for name in tensors if "mask" not in name.lower())
    return sum(int(tensor.nbytes) for tensor in tensors.values()) - read
