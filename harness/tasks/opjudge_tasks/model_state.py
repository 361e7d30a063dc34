"""What a module keeps from call to call, apart from its weights, so that a call can be run again."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch

from opjudge_tasks import nested

State = dict[tuple[str, str], Any]  # by the names of a submodule and of its attribute


@functools.cache
def attributes_of_any_module() -> set[str]:
    return set(vars(torch.nn.Module()))


def own_attributes(model: torch.nn.Module) -> Iterator[tuple[tuple[str, str], Any]]:
    """PyTorch's own layers keep only statistics, which change no output while they are kept."""
    for path, module in model.named_modules():
        if type(module).__module__.startswith("torch."):
            continue
        for name, value in {**module._buffers, **vars(module)}.items():
            with contextlib.suppress(nested.NotPlain):
                if name not in attributes_of_any_module():
                    nested.tensors_of(value)
                    yield (path, name), value


def state_of(model: torch.nn.Module) -> State:
    return {key: nested.mapped(value, torch.clone) for key, value in own_attributes(model)}


def restore(model: torch.nn.Module, state: State, copy_of: Callable[[torch.Tensor], torch.Tensor]) -> None:
    for path, name in [key for key, _ in own_attributes(model) if key not in state]:
        delattr(model.get_submodule(path), name)
    for (path, name), value in state.items():
        setattr(model.get_submodule(path), name, nested.mapped(value, copy_of))
