"""Tuples, lists and dicts of tensors and plain values, as JSON with the tensors apart."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch


class NotPlain(Exception):
    """Its message names the type."""


def encode(value: Any, tensors: list[torch.Tensor]) -> Any:
    """Appends the tensors to the list. A subclass of Tensor is refused, since it can put its work off."""
    if type(value) is torch.Tensor or type(value) is torch.nn.Parameter:
        if value.layout != torch.strided:
            raise NotPlain("sparse tensor")
        tensors.append(value)
        return {"tensor": len(tensors) - 1}
    if isinstance(value, tuple):
        return {"tuple": [encode(item, tensors) for item in value]}
    if isinstance(value, list):
        return [encode(item, tensors) for item in value]
    if isinstance(value, dict):
        return {"dict": [[encode(key, tensors), encode(item, tensors)] for key, item in value.items()]}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise NotPlain(type(value).__name__)


def decode(tree: Any, tensors: list[torch.Tensor]) -> Any:
    if isinstance(tree, list):
        return [decode(item, tensors) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if "tensor" in tree:
        return tensors[tree["tensor"]]
    if "tuple" in tree:
        return tuple(decode(tree["tuple"], tensors))
    return {decode(key, tensors): decode(item, tensors) for key, item in tree["dict"]}


def tensors_of(value: Any) -> list[torch.Tensor]:
    tensors: list[torch.Tensor] = []
    encode(value, tensors)
    return tensors


def mapped(value: Any, change: Callable[[torch.Tensor], torch.Tensor]) -> Any:
    tensors: list[torch.Tensor] = []
    return decode(encode(value, tensors), [change(tensor) for tensor in tensors])


def ordered_like(value: Any, pattern: Any) -> Any:
    """With the keys of its dicts in the order that they have in the pattern."""
    if isinstance(value, dict) and isinstance(pattern, dict):
        known = {key: ordered_like(value[key], item) for key, item in pattern.items() if key in value}
        return known | {key: item for key, item in value.items() if key not in known}
    if isinstance(value, tuple | list) and isinstance(pattern, tuple | list) and len(value) == len(pattern):
        items = list(map(ordered_like, value, pattern))
        return tuple(items) if isinstance(value, tuple) else items
    return value


def kind_of(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return "one tensor"
    if isinstance(value, dict):
        return f"a dict with the keys {sorted(map(str, value))}"
    return (
        f"a sequence of {len(value)}"
        if isinstance(value, tuple | list)
        else f"the {type(value).__name__} {value!r}"
    )


def difference(value: Any, due: Any, tolerance: float, place: str = "") -> str:
    """A clause on the first difference in all but the tensors' contents. A list is as good as a tuple."""
    if isinstance(value, dict) and isinstance(due, dict) and value.keys() == due.keys():
        keys = list(due)
    elif isinstance(value, tuple | list) and isinstance(due, tuple | list) and len(value) == len(due):
        keys = list(range(len(due)))
    else:
        if isinstance(value, torch.Tensor) or isinstance(due, torch.Tensor):
            is_same = isinstance(value, torch.Tensor) and isinstance(due, torch.Tensor)
        elif isinstance(due, float) and isinstance(value, int | float):
            is_same = math.isclose(value, due, rel_tol=tolerance, abs_tol=tolerance / 100) or repr(value) == repr(
                due
            )
        else:
            is_same = not isinstance(due, dict | tuple | list) and value == due
        subject = f"output{place} is" if place else "it returned"
        return "" if is_same else f"{subject} {kind_of(value)} in place of {kind_of(due)}"
    differences = (difference(value[key], due[key], tolerance, f"{place}[{key!r}]") for key in keys)
    return next(filter(None, differences), "")
