"""Outputs that turn on a tie, where an answer other than the reference's is as right."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from opjudge_tasks.distance import distance, size_of
from opjudge_tasks.interception import Interceptor, argument, shares_memory
from opjudge_tasks.layout import have_same_bits

SELECTIONS = {"topk", "sort", "argmax", "argmin", "max", "min", "kthvalue", "median"}
MAX_POOLING = re.compile(r"(?:adaptive_)?max_pool([23])d(?:_with_indices)?")
TIE_ORDERS = 6


class Pooled(NamedTuple):
    """The input of a max pooling, whose indices count through its last dimensions."""

    values: torch.Tensor
    dimensions: int
    pool: Callable[[torch.Tensor], torch.Tensor]

    def at(self, indices: torch.Tensor) -> torch.Tensor:
        planes = self.values.flatten(-self.dimensions)
        within = indices.flatten(-self.dimensions).clamp(0, planes.size(-1) - 1)
        return planes.gather(-1, within).reshape(indices.shape)

    def is_in_window(self, indices: torch.Tensor) -> torch.Tensor:
        """Pooling each coordinate gives the windows' ends."""
        shape = self.values.shape[-self.dimensions :]
        places = torch.arange(shape.numel(), device=indices.device).reshape(1, *shape)
        inside = (indices >= 0) & (indices < shape.numel())
        for stride, extent in zip(places.stride()[1:], shape, strict=True):
            coordinates, chosen = (places // stride % extent).double(), indices // stride % extent
            inside &= (-self.pool(-coordinates) <= chosen) & (chosen <= self.pool(coordinates))
        return inside


class SteeredSelections(Interceptor):
    """Makes a reference select the indices that an entry has returned, wherever their values are as good. What the
    reference does with them afterwards then follows the entry's choice."""

    def __init__(self, choices: list[torch.Tensor], inputs: list[torch.Tensor], tolerance: float) -> None:
        super().__init__()
        self._choices = choices
        self._inputs = inputs
        self._tolerance = tolerance

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        has_values = isinstance(result, tuple)
        if has_values and (pooling := MAX_POOLING.fullmatch(name)):
            pooled = Pooled(args[0], int(pooling[1]), lambda one: operator(one, *args[1:], **kwargs)[0])
            return result[0], self._steered_in_windows(pooled, *result)
        selects = name in SELECTIONS and (has_values or name.startswith("arg"))
        if not selects or argument("stable", operator, args, kwargs) or args[0].numel() < 2:
            return result
        own = result[1] if has_values else result
        dim = argument("dim", operator, args, kwargs)
        values, dim = (args[0].reshape(-1), 0) if dim is None else (args[0], dim % args[0].dim())
        indices = own.reshape(*values.shape[:dim], -1, *values.shape[dim + 1 :]).clone()
        is_exact = not values.is_floating_point() or shares_memory(values, self._inputs)
        in_any_order = argument("sorted", operator, args, kwargs) is False
        for choice in self._choices:
            adopt(choice, indices, values, dim, 0 if is_exact else self._tolerance, in_any_order)
        steered = indices.reshape(own.shape)
        return (values.gather(dim, indices).reshape(own.shape), steered) if has_values else steered

    def _steered_in_windows(self, pooled: Pooled, maxima: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
        tolerance = 0 if shares_memory(pooled.values, self._inputs) else self._tolerance
        for choice in self._choices:
            if choice.numel() != indices.numel():
                continue
            chosen = choice.reshape(indices.shape).long()
            shortfall = maxima.double() - pooled.at(chosen).double()
            is_as_good = shortfall <= tolerance * (maxima.abs() + size_of(pooled.values))
            indices = torch.where(is_as_good & pooled.is_in_window(chosen), chosen, indices)
        return indices


def adopt(
    choice: torch.Tensor,
    indices: torch.Tensor,
    values: torch.Tensor,
    dim: int,
    tolerance: float,
    in_any_order: bool,
) -> None:
    """Writes the rows of `choice` over the first of `indices` where they are as good."""
    count, remainder = divmod(choice.numel() * indices.size(dim), max(indices.numel(), 1))
    if remainder or not 0 < count <= indices.size(dim):
        return
    first = indices.narrow(dim, 0, count)
    chosen = choice.reshape(first.shape).long()
    within = chosen.clamp(0, values.size(dim) - 1)
    picked, due = values.gather(dim, within), values.gather(dim, first)
    if in_any_order:
        picked, due = picked.sort(dim).values, due.sort(dim).values
    is_as_good = picked == due
    if tolerance > 0:
        is_as_good |= ((picked - due).abs() <= tolerance * (due.abs() + size_of(values))) & due.isfinite()
    are_distinct = (chosen.sort(dim).values.diff(dim=dim) != 0).all(dim, keepdim=True)
    is_right = (is_as_good & (chosen == within)).all(dim, keepdim=True) & are_distinct
    first.copy_(torch.where(is_right, chosen, first))


class RunnersUp(Interceptor):
    """Makes a reference select the next best wherever that is about as good. The outputs that change then are those
    that turn on a tie, such as the rows of tokens that could go to either of two experts."""

    def __init__(self, tolerance: float) -> None:
        super().__init__()
        self._tolerance = tolerance
        self.has_selected = False

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        has_values = isinstance(result, tuple)
        if name not in ("topk", "argmax", "argmin") and not (name in ("max", "min") and has_values):
            return result
        values, dim = args[0], argument("dim", operator, args, kwargs)
        count = argument("k", operator, args, kwargs) or 1
        if dim is None or not values.is_floating_point() or values.dim() == 0 or values.size(dim) <= count:
            return result
        self.has_selected = True
        own = result[1] if has_values else result
        indices = own if own.dim() == values.dim() else own.unsqueeze(dim)
        largest = "min" not in name and argument("largest", operator, args, kwargs) is not False
        scores = values.float() if largest else -values.float()
        last, place = scores.gather(dim, indices).min(dim, keepdim=True)
        next_best, runner_up = scores.scatter(dim, indices, -torch.inf).max(dim, keepdim=True)
        is_close = last - next_best <= self._tolerance * (last.abs() + size_of(values))
        indices = indices.scatter(dim, place, torch.where(is_close, runner_up, indices.gather(dim, place)))
        changed = indices.reshape(own.shape)
        return (values.gather(dim, indices).reshape(own.shape), changed) if has_values else changed


class TieOrder(Interceptor):
    """Makes a reference's sorts and top-ks prefer the first of equal keys, with the number 1 the last, and with
    higher numbers any."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self._number = number
        self.has_sorted = False

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if name not in ("sort", "topk") or argument("stable", operator, args, kwargs) or args[0].dim() == 0:
            return operator(*args, **kwargs)
        self.has_sorted = True
        keys, dim = args[0], argument("dim", operator, args, kwargs)
        order = torch.randperm(keys.size(dim), generator=torch.Generator().manual_seed(self._number), device="cpu")
        order = (order if self._number > 1 else order.sort(descending=self._number == 1).values).to(keys.device)
        descending = bool(argument("largest" if name == "topk" else "descending", operator, args, kwargs))
        values, places = keys.index_select(dim, order).sort(dim=dim, descending=descending, stable=True)
        count = args[1] if name == "topk" else keys.size(dim)
        return values.narrow(dim, 0, count).contiguous(), order[places.narrow(dim, 0, count)].contiguous()


def follows(actual: torch.Tensor, other: torch.Tensor, tolerance: float) -> bool:
    """Whether it is that other answer in every element."""
    if actual.is_floating_point() and actual.dtype.itemsize > 1:
        return distance(actual, other, size_of(other), only_finite=False).worst <= tolerance
    return have_same_bits(actual, other)


def in_reference_order(
    actual: torch.Tensor, other: torch.Tensor, reference: torch.Tensor, tolerance: float
) -> torch.Tensor:
    """With the reference's elements where it has those of the other answer. Indices go by whole rows, which could
    otherwise hold one twice."""
    if actual.is_floating_point() and actual.dtype.itemsize == 1:
        return actual
    if actual.is_floating_point() or actual.is_complex():
        follows_other = torch.isclose(actual, other, tolerance, 0) & ~torch.isclose(other, reference, tolerance, 0)
        return torch.where(follows_other, reference, actual)
    follows_other = actual == other
    if actual.dim() > 1 and actual.dtype != torch.bool:
        follows_other = follows_other.all(-1, keepdim=True)
    # PyTorch has no `where` for uint32.
    return torch.where(follows_other, reference.long(), actual.long()).to(actual.dtype)
