"""Calls an entry for an operator that is written in Python, whose referee describes each call's arguments."""

import json
from typing import Any

import torch
from opjudge_tasks import nested, seeding
from opjudge_tasks.layout import Layout
from opjudge_tasks.problem import Binding

from opjudge_runner.given_tensors import GivenTensors
from opjudge_runner.library import Call, Library
from opjudge_runner.returned_outputs import ReturnedOutputs
from opjudge_runner.settings import Settings


class DescribedCalls:
    def __init__(self, settings: Settings, binding: Binding, library: Library) -> None:
        self._settings = settings
        self._binding = binding
        self._described: dict[str, Any] = {}
        self._call = Call()
        self._place: tuple[Any, list[int]] = (None, [])
        self._tensors: list[torch.Tensor] = []
        self._given = GivenTensors()
        self.returned = ReturnedOutputs(settings.device, library) if binding.returns_outputs else None

    def lay_out(self, description: bytes, call: Call, ranked_size: bool) -> None:
        """`call` stays, and holds the numbers of each call until the description or the buffers change."""
        self._described, self._call = json.loads(description), call
        layouts, addresses = self._described["layouts"], call.buffers[:]
        if (layouts, addresses) != self._place:
            self._place = (layouts, addresses)
            self._tensors = [Layout(*one).at(addresses[i], self._settings.device) for i, one in enumerate(layouts)]
        if self.returned:
            self.returned.lay_out(self._described, addresses, self._tensors, ranked_size)

    def values(self) -> list[Any]:
        if self._described["is_seeded"]:
            seeding.seed_torch(int(self._call.scalars[0]), self._settings.device)
        tensors = self._given.renew(self._tensors)
        inputs = nested.decode(self._described["inputs"], tensors)
        return self._binding.arguments(inputs, tensors[self._described["first_output"] :])
