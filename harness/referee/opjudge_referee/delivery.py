"""Reads a runner's account of what an entry returned. Nothing in that account is trusted."""

import json
import math
from dataclasses import dataclass
from typing import Any

import torch
from opjudge_tasks import nested
from opjudge_tasks.layout import Layout, Place


class NotDelivered(Exception):
    """Its message is a clause for the entry's verdict."""


@dataclass
class Buffers:
    """Of one call: the inputs', the outputs', and then the pool if there is one."""

    addresses: list[int]
    sizes: list[int]
    first_output: int
    outputs: list[Layout]
    device: str

    def holds(self, place: Place, layout: Layout) -> bool:
        fits = place.buffer < len(self.sizes) and place.offset + layout.size <= self.sizes[place.buffer]
        return fits and place == layout.place_at(place.buffer, place.offset)

    def is_copy(self, place: Place) -> bool:
        return place.row_bytes > 0 and 0 <= place.buffer - self.first_output < len(self.outputs)


@dataclass
class Returned:
    account: str  # as JSON: the outputs' tree, layouts and types, or what it returned in place of plain tensors
    places: list[list[int]]  # where the referee's clock has sampled them


@dataclass
class Delivery:
    output: Any
    copied: bool


def checked_layout(fields: Any) -> Layout:
    dtype, shape, strides = fields
    layout = Layout(dtype, tuple(shape), tuple(strides))
    numbers_are_plain = all(type(one) is int and 0 <= one < 2**62 for one in layout.shape + layout.strides)
    if not isinstance(getattr(torch, dtype), torch.dtype) or not numbers_are_plain:
        raise ValueError(fields)
    return layout


def tensor_from(buffers: Buffers, index: int, layout: Layout, place: Place) -> torch.Tensor:
    if index >= len(buffers.outputs):
        raise NotDelivered(f"it returned more tensors than the reference's {len(buffers.outputs)}")
    due = buffers.outputs[index]
    if not buffers.holds(place, layout):
        if layout.shape != due.shape:
            raise NotDelivered(f"it returned the shape {list(layout.shape)} in place of {list(due.shape)}")
        raise ValueError(place)
    address = buffers.addresses[place.buffer] + place.offset
    if address % getattr(torch, layout.dtype).itemsize != 0:
        raise ValueError(place)
    return layout.at(address, buffers.device)


def difference_in_structure(tree: Any, due_tree: Any, most_tensors: int) -> str:
    stand_ins = [torch.empty(0)] * most_tensors
    return nested.difference(nested.decode(tree, stand_ins), nested.decode(due_tree, stand_ins), math.inf)


def read_delivery(returned: Returned, buffers: Buffers, due_tree: Any, restores_types: bool) -> Delivery:
    """A tensor whose type is too wide for its buffer arrives in the buffer's type."""
    places = [Place(*fields) for fields in returned.places]
    try:
        account = json.loads(returned.account)
        if isinstance(account, str):
            raise NotDelivered(f"it returned {account}, where only plain tensors on the judged device are taken")
        tree, layouts, types = account
        pairs = enumerate(zip(map(checked_layout, layouts), places, strict=True))
        try:
            tensors = [tensor_from(buffers, index, layout, place) for index, (layout, place) in pairs]
        except NotDelivered as cause:  # an output that is missing or extra puts the later ones out of place
            difference = difference_in_structure(tree, due_tree, len(layouts) + len(buffers.outputs))
            raise NotDelivered(difference or cause) from None
        if restores_types:
            tensors = [one.to(getattr(torch, name)) for one, name in zip(tensors, types, strict=True)]
        output = nested.decode(tree, tensors)
        nested.tensors_of(output)  # refuses what an index that is no number has picked
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError, nested.NotPlain):
        raise NotDelivered("the runner's account of what it returned is too long, or not true") from None
    return Delivery(output, any(map(buffers.is_copy, places)))
