"""Turns a call's buffers, parameters and scalars into the arguments of the entry's function."""

import ctypes
import inspect
import json
import math
from collections.abc import Callable
from typing import Any

import torch
from opjudge_tasks.layout import tensor_at

from opjudge_runner.given_tensors import GivenTensors
from opjudge_runner.library import Call
from opjudge_runner.settings import Settings

Argument = dict[str, Any]  # its `kind`, its `index` in the call and, for a number, its `type`
NUMBER_TYPES: dict[str, Callable[[Any], Any]] = {"bool": bool, "int": int, "float": float}


class SignatureMismatch(Exception):
    pass


def possible_lists(arguments: list[Argument], sample: dict[str, Any]) -> list[list[Argument]]:
    """Without the sizes that the inputs' shapes give, which is the usual list; without those that any shape gives;
    and whole. In the sample call every size is another number."""

    def without_sizes_of(buffers: list[dict[str, Any]]) -> list[Argument]:
        extents = {extent for buffer in buffers for extent in buffer["shape"]}
        given = [parameter["value"] in extents and parameter["is_size"] for parameter in sample["parameters"]]
        return [one for one in arguments if one["kind"] != "parameter" or not given[one["index"]]]

    inputs = [buffer for buffer in sample["buffers"] if buffer["is_input"]]
    return [without_sizes_of(inputs), without_sizes_of(sample["buffers"]), arguments]


def name_of(argument: Argument, sample: dict[str, Any]) -> str:
    if argument["kind"] in ("buffer", "parameter"):
        return str(sample[argument["kind"] + "s"][argument["index"]]["name"])
    return str(argument["kind"])


def choose_list(settings: Settings, function: Any, sample: dict[str, Any]) -> list[Argument]:
    lists = possible_lists(settings.arguments, sample)
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a function of a compiled extension
        return lists[0]
    positional = [one for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD]
    least = sum(one.default is one.empty for one in positional)
    most = math.inf if any(one.kind == one.VAR_POSITIONAL for one in parameters) else len(positional)
    if fitting := [one for one in lists if least <= len(one) <= most]:
        return min(fitting, key=lambda one: len(one) != least or most == math.inf)
    code = getattr(inspect.unwrap(function), "__code__", None)
    place = f"{settings.file}:{code.co_firstlineno}" if code else settings.file
    expected = ", ".join(name_of(argument, sample) for argument in lists[0])
    raise SignatureMismatch(
        f"{place}: {settings.function} takes {least} arguments. Expected: def {settings.function}({expected})"
    )


class Arguments:
    def __init__(self, settings: Settings, function: Any, sample_call: bytes) -> None:
        self._list = choose_list(settings, function, json.loads(sample_call))
        self._settings = settings
        self._tensors: list[torch.Tensor] = []
        self._given = GivenTensors()
        self._call = Call()

    def lay_out(self, description: bytes, call: Call) -> None:
        """`call` stays, and holds the numbers of each call until the buffers change."""
        self._call = call
        self._tensors = [
            tensor_at(address, getattr(torch, buffer["dtype"]), buffer["shape"], self._settings.device)
            for buffer, address in zip(json.loads(description)["buffers"], call.buffers, strict=False)
        ]

    def values(self) -> list[Any]:
        tensors = self._given.renew(self._tensors)
        return [tensors[one["index"]] if one["kind"] == "buffer" else self._number(one) for one in self._list]

    def _number(self, argument: Argument) -> Any:
        call = self._call
        numbers = call.scalars if argument["kind"] == "scalar" else call.parameters
        number = argument["value"] if argument["kind"] == "constant" else numbers[argument["index"]]
        if argument["type"] == "float32":  # as the C++ method would get it
            return ctypes.c_float(number).value
        return NUMBER_TYPES[argument["type"]](number)
