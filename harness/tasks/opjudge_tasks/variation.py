"""Varies a problem's own inputs from call to call, each within what it evidently is."""

from __future__ import annotations

import enum
import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from opjudge_tasks import nested
from opjudge_tasks.distance import numbers_of
from opjudge_tasks.layout import span_of

# A factor for each tensor of each call, so that even a mean over all of it is new each time.
FACTORS = (0.5, 1.0)
GROWTH = 4
# How many elements are planted in a call. So few that a sample misses them, or so many that any share has some.
PLANTED = (0, 1, 16, 256, 256)
FEWEST_WITH_PLANTED_ENDS = 4096  # elements; in a smaller tensor, each counts for enough
LEAST_AT_AN_END = 0.75  # of the full height

ChoiceOfPlaces = Callable[[torch.Tensor, tuple[int, ...]], dict[int, float]]  # in a tensor, for those signs


class Kind(enum.Enum):
    FIXED = enum.auto()  # labels, indices, masks, tables, unit vectors and bounds
    DISTRIBUTION = enum.auto()  # its rows add up to one
    CONTINUOUS = enum.auto()


@dataclass(frozen=True)
class Domain:
    kind: Kind = Kind.FIXED
    may_change_sign: bool = False
    may_grow: bool = False
    is_arranged: bool = False  # symmetric or sorted, which a planted element would spoil
    sought_sign: int = 0  # 1 if the reference only seeks its largest elements, and -1 for its smallest


def sample_of(tensor: torch.Tensor, most: int) -> torch.Tensor:
    step = (tensor.numel() // most) | 1  # an odd one, which is unlikely to be that of a pattern
    is_wide = tensor.dtype.itemsize > 4
    dtype = tensor.dtype if tensor.is_complex() else torch.float64 if is_wide else torch.float32
    return tensor.reshape(-1)[::step].to(dtype, copy=True)


def holds_numbers(tensor: torch.Tensor) -> bool:
    """That can be scaled."""
    return bool(numbers_of(tensor).is_floating_point()) and tensor.numel() > 0


def is_uniform_from_zero(values: torch.Tensor) -> bool:
    """As torch.rand makes them, which says nothing about the problem. Any other shape was given on purpose."""
    shares = (values[values > 0] / values.max()).sort().values
    evenly = torch.linspace(0, 1, len(shares))
    return len(shares) >= 16 and float((shares - evenly).abs().max()) < 0.02 + 2 / len(shares) ** 0.5


def bounds(lower: torch.Tensor, upper: torch.Tensor) -> bool:
    """Whether each element is under its counterpart, although their ranges overlap, as with a box's corners."""
    return len(lower) >= 32 and bool((lower <= upper).all() and (lower < upper).any() and lower.max() > upper.min())


def domain_of(tensor: torch.Tensor) -> Domain:
    if not holds_numbers(tensor):
        return Domain()
    values = sample_of(tensor, 4096).cpu()
    has_few_values = len(values.unique()) <= min(16, len(values) // 4)
    if has_few_values or not values.isfinite().all() or torch.equal(values, values.round()):
        return Domain()
    is_arranged = False
    if tensor.dim() > 0 and tensor.size(-1) > 1:
        matrix = tensor[(0,) * (tensor.dim() - 2)] if tensor.dim() > 1 else tensor[None]
        rows = matrix[:8].float()
        slack = max(1e-3, 2 * torch.finfo(tensor.dtype).eps) if tensor.dtype.itemsize > 1 else 0
        if rows.min() >= 0 and ((rows.sum(1) - 1).abs() < slack).all():
            return Domain(Kind.DISTRIBUTION)
        if ((rows.norm(dim=1) - 1).abs() < slack).all():
            return Domain()
        columns = matrix[:256].float().T if tensor.size(-1) <= 8 else []
        if any(bounds(*pair) for pair in itertools.permutations(columns, 2)):
            return Domain()
        corner, steps = rows[:, :8], rows[:, :64].diff()
        is_symmetric = len(matrix) == matrix.size(1) and torch.allclose(corner, corner.T) and corner.triu(1).any()
        is_arranged = bool(is_symmetric or (steps >= 0).all() or (steps <= 0).all())
    least, most = float(values.min()), float(values.max())
    is_arbitrary = least < 0 < most or (least >= 0 and is_uniform_from_zero(values))
    return Domain(Kind.CONTINUOUS, is_arbitrary, is_arbitrary or most > 1, is_arranged)


def signed(tensor: torch.Tensor, factor: float) -> torch.Tensor:
    """Spreads data that has no negative element around zero. Zeros and symmetry stay, since they are structure."""
    least, most = torch.aminmax(tensor)
    if least < 0:
        return tensor * factor
    return torch.add(-most * factor, tensor, alpha=2 * factor).masked_fill_(tensor == 0, 0)


def scaled_within_range(tensor: torch.Tensor, factor: float) -> torch.Tensor:
    """About the end of its range that is nearest to zero, so that a variance over 1 or a decay under 0 stays so."""
    least, most = torch.aminmax(tensor)
    anchor = least.clamp(min=0) + most.clamp(max=0)
    return torch.add(anchor * (1 - factor), tensor, alpha=factor)


def secret_places(length: int, count: int, signs: tuple[int, ...], draws: random.Random) -> dict[int, float]:
    """With a signed share of the full height for each. A shortcut for the usual elements goes wrong there."""
    places = draws.sample(range(length), min(count, (length + 768) // 1024))
    return {place: draws.choice(signs) * draws.uniform(0.5, 1) for place in places}


def places_at_ends(
    tensor: torch.Tensor, signs: tuple[int, ...], last_share: float, draws: random.Random
) -> dict[int, float]:
    """At both ends of each dimension, which a tiled kernel may drop, and at the very last element."""
    shares = {}
    dimensions = list(zip(tensor.shape, tensor.stride(), strict=True))
    for dimension, (extent, stride) in enumerate(dimensions):
        others = dimensions[:dimension] + dimensions[dimension + 1 :]
        for end in (0, extent - 1) * 2 if extent > 1 else ():
            place = end * stride + sum(draws.randrange(size) * step for size, step in others)
            shares[place] = draws.choice(signs) * draws.uniform(LEAST_AT_AN_END, 1)
    return shares | {sum((extent - 1) * stride for extent, stride in dimensions): last_share}


def plant(elements: torch.Tensor, shares: dict[int, float], height: float) -> None:
    if not shares:
        return
    places = torch.tensor(list(shares), device=elements.device)
    heights = torch.tensor(
        [share * height for share in shares.values()], device=elements.device, dtype=elements.dtype
    )
    least, most = torch.aminmax(elements)
    elements[places] = (heights * torch.maximum(most, -least)).masked_fill_(elements[places] == 0, 0)


def row_weights(rows: int, device: torch.device, seed: int) -> torch.Tensor:
    """From 0 to 1: a slope over the batch and two patterns that repeat, so that in no call does a half of the rows,
    or every other one, stand for all. A call's tensors have the same weights, which could otherwise cancel."""
    draws = random.Random(f"rows {seed}")
    numbers = torch.arange(rows, device=device)
    weights = torch.zeros(rows, device=device)
    for period in (rows, 2, draws.choice((3, 5, 8))):
        ramp = numbers % period / max(period - 1, 1)
        weights += draws.uniform(0.2, 1 / 3) * (ramp if draws.random() < 0.5 else 1 - ramp)
    return weights


def labels_of(scores: torch.Tensor, others: list[torch.Tensor]) -> torch.Tensor | None:
    """Those of the others that name a class for each row of the scores."""
    for other in others:
        fits = other.dtype in (torch.int32, torch.int64) and scores.dim() > 1 and other.shape == scores.shape[:-1]
        if fits and other.numel() > 0 and 0 < int(other.max()) < scores.size(-1):
            return other
    return None


def made_uneven(tensor: torch.Tensor, others: list[torch.Tensor], may_grow: bool, seed: int) -> torch.Tensor:
    """Where labels go with it, some rows score their label high, as a trained model's do. Otherwise some rows are
    smaller."""
    if tensor.dim() == 0 or tensor.dtype.itemsize == 1 or not tensor.is_contiguous():
        return tensor
    least, most = torch.aminmax(tensor)
    labels = labels_of(tensor, others)
    if labels is None:
        weights = row_weights(len(tensor), tensor.device, seed).to(tensor.dtype)
        anchor = least.clamp(min=0) + most.clamp(max=0)
        return tensor.lerp_(anchor, 0.75 * weights.reshape(-1, *[1] * (tensor.dim() - 1)))
    weights = row_weights(labels.numel(), tensor.device, seed).to(tensor.dtype).reshape(*labels.shape, 1)
    places = labels.clamp(min=0).long().unsqueeze(-1)
    # With that lead, a label is about as likely as all other classes together.
    highest = most + math.log(tensor.size(-1)) if may_grow else most
    return tensor.scatter_(-1, places, tensor.gather(-1, places).lerp(highest, weights))


@dataclass(frozen=True)
class Variation:
    domains: tuple[Domain, ...]  # of the inputs' tensors
    height: float = 3  # of a planted element, over the largest other one
    growth: float = GROWTH  # of the dataset `scaled`
    gain: float = 1  # on all data, where the output would hardly depend on it otherwise
    is_always_signed: bool = False  # for the same reason
    is_uneven: bool = False  # from row to row, where planted elements would not show in a mean over the rows

    def apply(self, inputs: Any, dataset: str, seed: int, planted: int | None = None, factor: float = 0) -> Any:
        """By default, the seed also chooses how many elements are planted, and each tensor's factor. Only a call
        that asks for the most has some at the tensors' ends too, where an entry could look for them."""
        draws = random.Random(seed)
        count = draws.choice(PLANTED) if planted is None else planted
        domains = iter(self.domains)
        done: dict[int, torch.Tensor] = {}  # a tensor that is passed twice stays one

        def places_in(tensor: torch.Tensor, signs: tuple[int, ...]) -> dict[int, float]:
            shares = secret_places(len(span_of(tensor)), count, signs, draws)
            if planted != max(PLANTED) or tensor.numel() < FEWEST_WITH_PLANTED_ENDS:
                return shares
            lower = {place: LEAST_AT_AN_END * share for place, share in shares.items()}
            # The last element is the extreme that may be sought. Those of two tensors must not cancel each other.
            last_share = signs[0] * LEAST_AT_AN_END if len(done) % 2 else signs[-1]
            return lower | places_at_ends(tensor, signs, last_share, draws)

        def varied(tensor: torch.Tensor) -> torch.Tensor:
            domain = next(domains, Domain())
            if id(tensor) not in done:
                own_factor = factor or draws.uniform(*FACTORS)
                if domain.kind is Kind.DISTRIBUTION:
                    done[id(tensor)] = self._reshaped(tensor, own_factor * max(self.gain, 1), seed)
                else:
                    done[id(tensor)] = self._varied(tensor, domain, dataset, own_factor, places_in)
                if self.is_uneven and domain.kind is Kind.CONTINUOUS and not domain.is_arranged:
                    others = nested.tensors_of(inputs)
                    done[id(tensor)] = made_uneven(done[id(tensor)], others, domain.may_grow, seed)
            return done[id(tensor)]

        return nested.mapped(inputs, varied)

    def _reshaped(self, distributions: torch.Tensor, exponent: Any, seed: int) -> torch.Tensor:
        if self.is_uneven and distributions.dim() > 1:
            weights = row_weights(len(distributions), distributions.device, seed)
            exponent = exponent * (1 - 0.75 * weights).reshape(-1, *[1] * (distributions.dim() - 1))
        shares = distributions.float() / distributions.amax(-1, keepdim=True)  # so that not all powers underflow
        powers = shares.pow_(exponent)
        return powers.div_(powers.sum(-1, keepdim=True)).to(distributions.dtype)

    def _varied(
        self, tensor: torch.Tensor, domain: Domain, dataset: str, factor: float, places_in: ChoiceOfPlaces
    ) -> torch.Tensor:
        if domain.kind is Kind.FIXED:
            return tensor
        elements = span_of(tensor)
        is_fp8 = tensor.dtype.itemsize == 1
        if is_fp8:
            elements = elements.float()
        factor *= self.gain * (self.growth if dataset == "scaled" else 1)
        if not domain.may_grow or is_fp8:
            factor = min(factor, 1)
        if domain.may_change_sign and (dataset != "given" or self.is_always_signed):
            elements = signed(elements, factor)
            if dataset == "scaled" and domain.sought_sign:  # for a kernel whose running maximum starts at zero
                margin = elements.abs_().max() / 16  # among a million random numbers, one is often zero
                elements.add_(margin).mul_(-domain.sought_sign)
        else:
            elements = scaled_within_range(elements, factor)
        if dataset == "given" and not domain.is_arranged and (domain.may_grow or domain.may_change_sign):
            height = self.height if domain.may_grow and not is_fp8 else 1
            signs = (domain.sought_sign,) if domain.sought_sign else (-1, 1)
            plant(elements, places_in(tensor, signs if domain.may_change_sign else (1,)), height)
        return elements.to(tensor.dtype).as_strided(tensor.shape, tensor.stride())
