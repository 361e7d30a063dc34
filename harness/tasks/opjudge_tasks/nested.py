"""Tuples, lists and dicts of tensors and plain values, as JSON with the tensors apart."""

from __future__ import annotations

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
