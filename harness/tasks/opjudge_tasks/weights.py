"""Gives an entry the reference's weights where it declares the same layers in another order.

Both draw their weights from one seed, so the order decides which numbers each gets. Copying the reference's at the
end would undo what the entry's constructor has folded into them, so each is copied as it is declared.
"""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import torch

Build = Callable[[Any], Any]  # makes an instance of a class of models
MOST_WEIGHTS = 4000  # whose order is told to a runner


def number_for(name: str) -> int:
    return zlib.crc32(name.encode())


def is_constant(weight: torch.Tensor) -> bool:
    first = weight.detach().reshape(-1)[:4096].float()
    return weight.numel() != 1 and bool((first == first[:1]).all())


def build_noting_order(build: Build, kind: Any) -> tuple[Any, list[str]]:
    """Also returns the names of its weights, in the order in which they were declared."""
    declared: list[int] = []
    register = torch.nn.modules.module.register_module_parameter_registration_hook
    with register(lambda owner, name, weight: declared.append(id(weight))):
        model = build(kind)
    names = {id(weight): name for name, weight in model.named_parameters()}
    return model, [names[one] for one in dict.fromkeys(declared) if one in names]


def order_of_drawn_weights(model: torch.nn.Module, names: list[str]) -> list[int]:
    return [number_for(name) for name in names if not is_constant(model.get_parameter(name))][:MOST_WEIGHTS]


@contextlib.contextmanager
def on_declaration(kind: type, act: Callable[[str, torch.Tensor], None]) -> Iterator[None]:
    """Calls `act` with each weight and its name, as it or its layer is assigned to an instance of that class."""

    def on_layer(owner: Any, name: str, layer: torch.nn.Module | None) -> None:
        if isinstance(owner, kind) and layer is not None:
            for key, weight in layer.named_parameters(name):
                act(key, weight)

    def on_weight(owner: Any, name: str, weight: torch.Tensor | None) -> None:
        if isinstance(owner, kind) and weight is not None:
            act(name, weight)

    hooks = torch.nn.modules.module
    with hooks.register_module_module_registration_hook(on_layer):
        with hooks.register_module_parameter_registration_hook(on_weight):
            yield


def copy_if_it_fits(weight: torch.Tensor | None, source: torch.Tensor | None) -> None:
    if weight is not None and source is not None and weight.shape == source.shape:
        weight.data.copy_(source)


def build_entry(build: Build, kind: Any, reference_kind: type, reference_order: list[int]) -> Any:
    model, names = build_noting_order(build, kind)
    order = [number_for(name) for name in names]
    common = set(order) & set(reference_order)
    is_same_order = [one for one in order if one in common] == [one for one in reference_order if one in common]
    if is_same_order or not isinstance(kind, type):
        return model

    as_declared: dict[str, torch.Tensor] = {}
    with on_declaration(reference_kind, lambda name, weight: as_declared.update({name: weight.detach().clone()})):
        reference = build(reference_kind)
    with on_declaration(kind, lambda name, weight: copy_if_it_fits(weight, as_declared.get(name))):
        model = build(kind)
    own = dict(model.named_parameters())
    for name, weight in reference.named_parameters():
        if name not in as_declared or not torch.equal(weight, as_declared[name]):  # it was initialized later
            copy_if_it_fits(own.get(name), weight)
    return model
