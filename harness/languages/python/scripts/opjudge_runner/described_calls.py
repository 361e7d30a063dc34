"""Calls an entry for an operator that is written in Python, whose referee describes each call's arguments."""

import importlib
import json
from collections.abc import Callable
from typing import Any

import torch

from opjudge_runner import models, nested
from opjudge_runner.layout import Layout
from opjudge_runner.library import Call, Library
from opjudge_runner.returned_outputs import ReturnedOutputs
from opjudge_runner.settings import Settings


def callable_for(settings: Settings, defined: Any) -> Callable[..., Any]:
    """From what the entry defines under the name that the settings give."""
    function: Callable[..., Any] = defined
    if settings.convention == "keywords":
        return lambda inputs: function(**inputs)
    if settings.convention != "model":
        return function
    problem = importlib.import_module("opjudge_problem")
    torch.set_grad_enabled(False)
    model = models.build_model(defined, problem.get_init_inputs, settings.device)
    function = model.to(device=settings.device, dtype=models.DTYPES[settings.variant])
    return function


class DescribedCalls:
    def __init__(self, settings: Settings, library: Library) -> None:
        self._settings = settings
        self._described: dict[str, Any] = {}
        self._call = Call()
        self._place: tuple[Any, list[int]] = (None, [])
        self._tensors: list[torch.Tensor] = []
        self.returned = None if settings.convention == "in_place" else ReturnedOutputs(settings.device, library)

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
            models.seed_torch(int(self._call.scalars[0]), self._settings.device)
        tensors = [tensor.detach() for tensor in self._tensors]  # new ones, whose shapes the entry may change
        inputs = nested.decode(self._described["inputs"], tensors)
        if self._settings.convention == "in_place":
            return [*inputs.values(), *tensors[self._described["first_output"] :]]
        return list(inputs) if self._settings.convention == "model" else [inputs]
