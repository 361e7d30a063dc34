"""Finds the parts of the data that the reference leaves alone, so that a floor does not count them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from opjudge_tasks.distance import PIECE
from opjudge_tasks.interception import Interceptor, address_of, shares_memory, tensors_among
from opjudge_tasks.layout import Layout

# These read about one element of their first operand for each of their result.
GATHERING = {"index", "index_select", "gather", "take", "embedding", "masked_select"}
GATHERING |= {"_embedding_bag", "searchsorted", "nll_loss_forward", "grid_sampler_2d"}
OVERWRITING = {"copy_", "fill_", "zero_"}
# Their result is their first operand, but for its type or a few elements. It counts as far as it is read in turn.
COPYING = {"clone", "_to_copy", "index_put", "index_put_", "index_copy", "index_copy_", "scatter", "scatter_"}


class Untouched(NamedTuple):
    """What a right entry need not move."""

    unread_bytes: int = 0  # of the inputs
    unwritten_bytes: int = 0  # of the outputs that are inputs, such as a cache that has gained a few rows


class Use(NamedTuple):
    """A view of an input that an operator has read."""

    name: str
    layout: Layout
    offset: int


def is_whole(tensor: torch.Tensor) -> bool:
    return bool(tensor.nbytes == tensor.untyped_storage().nbytes() and 0 not in tensor.stride())


class Reads(Interceptor):
    def __init__(self, inputs: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self._uses: set[Use] = set()
        self._gathered: Counter[str] = Counter()  # elements, by the input's name
        self._inputs = inputs
        self._names = {address_of(one): name for name, one in inputs.items()}  # of inputs and their copies

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        if operator.is_view:
            return result
        operands, results = list(tensors_among([*args, *kwargs.values()])), list(tensors_among([result]))
        first = self._names.get(address_of(operands[0])) if operands else None
        is_copy = name in COPYING and is_whole(operands[0]) and result.stride() == operands[0].stride()
        takes_only_shape = name.endswith("_like") or name.startswith("new_")
        if not takes_only_shape and all(one.numel() for one in results):
            self.note_uses(operands[1:] if is_copy or name in GATHERING or name in OVERWRITING else operands)
        if name in GATHERING and first:
            self._gathered[first] += results[0].numel()
        for address in map(address_of, filter(is_whole, results)):  # it may have been another tensor's
            self._names.pop(address, None)
            if is_copy and first:
                self._names[address] = first
        return result

    def note_uses(self, tensors: list[torch.Tensor]) -> None:
        for one in tensors:
            if name := self._names.get(address_of(one)):
                self._uses.add(Use(name, Layout.of(one), one.storage_offset()))

    def bytes_read(self, name: str) -> int:
        tensor = self._inputs[name]
        elements = tensor.untyped_storage().nbytes() // tensor.element_size()
        # A view of a narrower type has more elements.
        uses = [use for use in self._uses if use.name == name and use.offset + use.layout.span <= elements]
        if any(use.layout.elements == use.layout.span == elements for use in uses):
            return int(tensor.nbytes)
        is_read = torch.zeros(elements if uses else 0, dtype=torch.bool, device=tensor.device)
        for use in uses:
            is_read.as_strided(use.layout.shape, use.layout.strides, use.offset).fill_(True)
        count = self._gathered[name] + sum(int(piece.sum()) for piece in is_read.split(PIECE))
        return int(min(count, tensor.numel()) * tensor.element_size())


def untouched(inputs: dict[str, Any], reference: Callable[[dict[str, Any]], Any]) -> Untouched:
    """Nothing if no reading can be seen, as when the reference turns its inputs into lists."""
    tensors = {name: one for name, one in inputs.items() if isinstance(one, torch.Tensor)}
    reads = Reads(tensors)
    try:
        with reads:
            outputs = reference(inputs)
    except Exception:  # as with operators that cannot be intercepted
        return Untouched()
    results = list(tensors_among([outputs]))
    reads.note_uses([one for one in results if not shares_memory(one, tensors.values())])
    read = {name: reads.bytes_read(name) for name in tensors}
    if not any(read.values()):
        return Untouched()
    unread = {address_of(one): int(one.nbytes) - read[name] for name, one in tensors.items()}
    unwritten = sum(min(int(one.nbytes), unread.get(address_of(one), 0)) for one in results)
    return Untouched(sum(unread.values()), unwritten)
