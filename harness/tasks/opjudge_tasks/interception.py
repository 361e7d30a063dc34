"""Sees each of PyTorch's operators that a reference runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode


class Interceptor(TorchDispatchMode):  # type: ignore[misc]
    """A context manager."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or PyTorch imports its compiler, which takes a second

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.run(operator.overloadpacket.__name__, operator, args, kwargs or {})

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError


def tensors_among(values: Iterable[Any]) -> Iterator[torch.Tensor]:
    for value in values:
        if isinstance(value, torch.Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_among(value)


def argument(name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """None if the operator has none of that name."""
    for position, formal in enumerate(operator._schema.arguments):
        if formal.name == name:
            return args[position] if position < len(args) else kwargs.get(name, formal.default_value)
    return None


def address_of(tensor: torch.Tensor) -> int:
    """That of its storage, which its views share."""
    return int(tensor.untyped_storage().data_ptr())


def shares_memory(tensor: torch.Tensor, others: Iterable[torch.Tensor]) -> bool:
    return address_of(tensor) in map(address_of, others)
