"""Reads a runner's account of what an entry returned. Nothing in that account is trusted."""

import json
from dataclasses import dataclass
from typing import Any

import torch
from opjudge_tasks import nested
from opjudge_tasks.layout import Layout, Region


class NotDelivered(Exception):
    """Its message is a clause for the entry's verdict."""


@dataclass
class Buffers:
    """Of one call: the inputs', the outputs', and then the pool if there is one."""

    addresses: list[int]
    sizes: list[int]
    first_output: int
    outputs: list[Layout]
    sampled: list[Region]  # by the referee's clock, besides the outputs' buffers
    device: str

    def holds(self, place: Any) -> bool:
        if not isinstance(place, list) or any(type(one) is not int or one < 0 for one in place):
            return False
        if len(place) != 3 and not (len(place) == 5 and 0 < place[3] <= min(place[2], place[4])):
            return False
        return bool(place[0] < len(self.sizes) and place[1] + place[2] <= self.sizes[place[0]])


@dataclass
class Delivery:
    output: Any
    to_sample: list[Region]  # in the next call
    copied: bool


def checked_layout(fields: Any) -> Layout:
    dtype, shape, strides = fields
    layout = Layout(dtype, tuple(shape), tuple(strides))
    numbers_are_plain = all(type(one) is int and 0 <= one < 2**62 for one in layout.shape + layout.strides)
    if not isinstance(getattr(torch, dtype), torch.dtype) or not numbers_are_plain:
        raise ValueError(fields)
    return layout


def tensor_from(buffers: Buffers, index: int, layout: Layout, place: Any) -> torch.Tensor:
    if index >= len(buffers.outputs):
        raise NotDelivered(f"it returned more tensors than the reference's {len(buffers.outputs)}")
    due = buffers.outputs[index]
    if place is None:
        raise NotDelivered(f"it returned the shape {list(layout.shape)} in place of {list(due.shape)}")
    is_sampled = place in buffers.sampled or (place[:2] == [buffers.first_output + index, 0] and len(place) == 3)
    if not (buffers.holds(place) and is_sampled and place[2:] == layout.extent()):
        raise ValueError(place)
    address = buffers.addresses[place[0]] + place[1]
    if address % getattr(torch, layout.dtype).itemsize != 0:
        raise ValueError(place)
    return layout.at(address, buffers.device)


def read_delivery(account: str, buffers: Buffers, restores_types: bool) -> Delivery:
    """A tensor whose type is too wide for its buffer arrives in the buffer's type."""
    if not account:
        raise NotDelivered("what it returned is not made of plain tensors on the judged device")
    try:
        tree, items, types = json.loads(account)
        tensors = [tensor_from(buffers, i, checked_layout(layout), at) for i, (layout, at, _) in enumerate(items)]
        if restores_types:
            tensors = [one.to(getattr(torch, name)) for one, name in zip(tensors, types, strict=True)]
        output = nested.decode(tree, tensors)
        nested.tensors_of(output)  # refuses what an index that is no number has picked
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError, nested.NotPlain):
        raise NotDelivered("the runner's account of what it returned is too long, or not true") from None
    to_sample = [own for _, _, own in items if buffers.holds(own) and own[2] > 0]
    return Delivery(output, to_sample, any(at != own for _, at, own in items))
