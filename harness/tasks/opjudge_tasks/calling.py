"""How a runner calls an entry that is a function of a problem's named inputs and outputs."""

from __future__ import annotations

import ctypes
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch

from opjudge_tasks.problem import Binding

POINTER = "c_void_p"


@dataclass(frozen=True)
class Declared:
    """A solution's function, or a C function. Neither has a signature that tells how it is called."""

    function: Any
    fills_outputs: bool = True


@dataclass(frozen=True)
class Signature:
    arguments: list[str | int]  # an input's name, or an output's position
    outputs: list[str]
    c_types: list[str] = field(default_factory=list)  # of the arguments, as ctypes names them

    def values(self, inputs: dict[str, Any], outputs: list[torch.Tensor]) -> list[Any]:
        return [inputs[one] if isinstance(one, str) else outputs[one] for one in self.arguments]

    def filling(self, function: Callable[..., Any]) -> Binding:
        return Binding(function, self.values, returns_outputs=False)

    def returning(self, function: Callable[..., Any], names: list[str], device: str) -> Binding:
        """`names` are of the inputs that it takes."""
        return Binding(
            lambda *values: as_outputs(function(*values), self.outputs, device),
            lambda inputs, outputs: [inputs[name] for name in names],
        )

    def in_c(self, function: Any) -> Binding:
        function.argtypes, function.restype = [getattr(ctypes, name) for name in self.c_types], None

        def addresses(inputs: dict[str, Any], outputs: list[torch.Tensor]) -> list[Any]:
            return [
                one.data_ptr() if isinstance(one, torch.Tensor) else one for one in self.values(inputs, outputs)
            ]

        return Binding(function, addresses, returns_outputs=False)


def as_outputs(result: Any, names: list[str], device: str) -> Any:
    """One tensor, or a tuple of several. What cannot be made so is left for the check to describe."""
    if isinstance(result, dict) and all(name in result for name in names):
        result = [result[name] for name in names]
    if isinstance(result, tuple | list):
        items = tuple(as_outputs(item, [""], device) for item in result)
        return items[0] if len(items) == len(names) == 1 else items
    return torch.tensor(result, device=device) if isinstance(result, int | float) else result


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # it is built in
        return []


def in_order_of(names: list[str], function: Callable[..., Any]) -> Callable[..., Any]:
    """A function whose parameters have those very names may have them in another order."""
    parameters = [one.name for one in parameters_of(function)]
    if parameters == names or set(parameters) != set(names):
        return function
    return lambda *values: function(**dict(zip(names, values, strict=True)))


def gathers_outputs(function: Callable[..., Any]) -> bool:
    """As `run(x, *outputs)` does. One with `*args` may only be passing its inputs on."""
    return any(one.kind == one.VAR_POSITIONAL and "out" in one.name.lower() for one in parameters_of(function))


def takes(function: Callable[..., Any], count: int) -> bool:
    """That many arguments, as far as Python can tell."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # it is built in
        pass
    return True
