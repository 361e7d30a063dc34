"""Calls an entry for an operator that is written in Python, whose referee describes each call's arguments."""

import json
import sys
import weakref
from typing import Any

import torch
from opjudge_tasks import nested, seeding
from opjudge_tasks.layout import Layout
from opjudge_tasks.problem import Binding

from opjudge_runner.library import Call, Library
from opjudge_runner.returned_outputs import ReturnedOutputs
from opjudge_runner.settings import Settings


def is_untouched(tensor: torch.Tensor) -> bool:
    """Whether the entry has kept no reference to it, and attached nothing to it."""
    own_references = 3  # the caller's list, this parameter, and getrefcount's
    is_kept = sys.getrefcount(tensor) > own_references or tensor._use_count() > 1 or weakref.getweakrefcount(tensor)
    return not (is_kept or vars(tensor) or tensor.requires_grad)


class DescribedCalls:
    def __init__(self, settings: Settings, binding: Binding, library: Library) -> None:
        self._settings = settings
        self._binding = binding
        self._described: dict[str, Any] = {}
        self._call = Call()
        self._place: tuple[Any, list[int]] = (None, [])
        self._tensors: list[torch.Tensor] = []
        self._given: list[torch.Tensor] = []  # the entry's own views of those, whose shapes it may change
        self.returned = ReturnedOutputs(settings.device, library) if binding.returns_outputs else None

    def lay_out(self, description: bytes, call: Call, ranked_size: bool) -> None:
        """`call` stays, and holds the numbers of each call until the description or the buffers change."""
        self._described, self._call = json.loads(description), call
        layouts, addresses = self._described["layouts"], call.buffers[:]
        if (layouts, addresses) != self._place:
            self._place = (layouts, addresses)
            self._tensors = [Layout(*one).at(addresses[i], self._settings.device) for i, one in enumerate(layouts)]
            self._given = [tensor.detach() for tensor in self._tensors]
        if self.returned:
            self.returned.lay_out(self._described, addresses, self._tensors, ranked_size)

    def values(self) -> list[Any]:
        if self._described["is_seeded"]:
            seeding.seed_torch(int(self._call.scalars[0]), self._settings.device)
        self._renew_given()
        inputs = nested.decode(self._described["inputs"], self._given)
        return self._binding.arguments(inputs, self._given[self._described["first_output"] :])

    def _renew_given(self) -> None:
        """Python often gives a new object the `id` of one that was freed. Here it always does, so that an entry
        that takes an equal `id` for equal data does not pass by luck."""
        for index, tensor in enumerate(self._tensors):
            if is_untouched(self._given[index]):
                self._given[index].data = tensor
            else:
                self._given[index] = tensor.detach()
