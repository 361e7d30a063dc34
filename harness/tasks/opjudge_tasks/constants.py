"""Draws the inputs that a problem fills with one value, such as an empty cache or a gain of ones.

Otherwise an entry could leave such an input out, or wipe it.
"""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import torch

from opjudge_tasks import nested
from opjudge_tasks.description import read_source
from opjudge_tasks.distance import numbers_of
from opjudge_tasks.layout import have_same_bits, span_of
from opjudge_tasks.problem import Call, CannotRunHere, Case, Mistake, Problem
from opjudge_tasks.survey import Samples, farthest, samples_of

# Names of inputs whose zeros and ones mean no and yes.
LABELS = "mask|valid|keep|flag|label|target|done|terminal|terminated|truncated|^is_"
LABELS_OF_A_LOSS = LABELS + "|^y(_true)?$"
WEIGHTS = "weight|gain|gamma|scale"  # which are data even as integers
ZERO_POINTS = "zero|zp|^q?z$|offset|scale"  # or exponents that serve as scales
EMPTY_MAXIMUM = -1e30  # a running maximum starts at this or under it


class Constant(NamedTuple):
    value: float
    spread: float = 0.5  # zeros are drawn from 0 to this, since they may be a sum of squares


Constants = dict[int, Constant]  # by position among the inputs' tensors


def only_value_of(tensor: torch.Tensor) -> float | None:
    if tensor.numel() == 0 or tensor.is_complex():
        return None
    elements = span_of(numbers_of(tensor))
    is_constant = all(have_same_bits(part, part[:1].expand_as(part)) for part in (elements[:64], elements))
    return float(elements[0].item()) if is_constant else None


def drawn_like(tensor: torch.Tensor, constant: Constant, generator: torch.Generator) -> torch.Tensor:
    """A value other than zero or an empty maximum keeps its sign and does not grow, and a count stays whole."""
    numbers = numbers_of(tensor)
    elements = torch.rand(len(span_of(numbers)), generator=generator, device=tensor.device)
    if not numbers.is_floating_point():
        elements.round_().mul_(-1 if constant.value > 1 else 1).add_(constant.value)
    elif constant.value == 0 or constant.value <= EMPTY_MAXIMUM:
        elements.mul_(constant.spread)
    else:
        elements.add_(1).mul_(constant.value / 2)
        if abs(constant.value) > 1 and constant.value.is_integer():
            elements.round_()
    return elements.to(numbers.dtype).view(tensor.dtype).as_strided(tensor.shape, tensor.stride())


def with_drawn(constants: Constants, inputs: Any, seed: int) -> Any:
    tensors = nested.tensors_of(inputs)
    drawn: dict[int, torch.Tensor] = {}  # a tensor that is passed twice stays one
    for index, tensor in enumerate(tensors):
        if index in constants and only_value_of(tensor) == constants[index].value:
            generator = torch.Generator(tensor.device).manual_seed(seed ^ (index + 2))  # 0 and 1 are in use
            drawn[id(tensor)] = drawn_like(tensor, constants[index], generator)
    return nested.mapped(inputs, lambda tensor: drawn.get(id(tensor), tensor))


def is_data(name: str, tensor: torch.Tensor, value: float, is_written: bool) -> bool:
    """As opposed to a setting, an index or a length."""
    if numbers_of(tensor).is_floating_point():
        return value < math.inf and (tensor.numel() > 1 or value == 1 or is_written)
    is_quantized = tensor.dtype.itemsize == 1 and tensor.dtype != torch.bool
    is_weight = value == 1 and tensor.dtype != torch.bool and bool(re.search(WEIGHTS, name.lower()))
    is_zero_point = is_quantized and value > 1 and bool(re.search(ZERO_POINTS, name.lower()))
    return tensor.numel() > 1 and (is_weight or is_zero_point or (value == 0 and (is_written or is_quantized)))


def find_constants(problem: Problem, case: Case, inputs: Any, names: list[str]) -> Constants:
    """Those on which the reference's results depend, and with whose drawn values they stay finite."""

    def run(data: Any) -> tuple[Samples, set[int]]:
        problem.forget_state()
        call = Call(case, 0, 0, data)
        return samples_of(problem.results(call)), set(call.written_inputs)

    def answer_to(data: Any, base: Samples) -> Samples | None:
        """None if the reference refuses that data, or overflows on it."""
        try:
            samples = run(data)[0]
        except (Mistake, CannotRunHere):
            return None
        is_as_finite = len(samples) == len(base) and all(
            one.shape == other.shape and one.isfinite().sum() >= other.isfinite().sum()
            for one, other in zip(samples, base, strict=True)
        )
        return samples if is_as_finite else None

    def change_with(data: Any, base: Samples) -> float:
        samples = answer_to(data, base)
        return 0 if samples is None else farthest(samples, base).mean

    tensors = nested.tensors_of(inputs)
    labels = LABELS_OF_A_LOSS if "loss" in read_source(Path(problem.settings.main)).lower() else LABELS
    values = {
        index: value
        for index, (name, tensor) in enumerate(zip(names, tensors, strict=True))
        if not re.search(labels, name.lower()) and (value := only_value_of(tensor)) is not None
        if is_data(name, tensor, value, is_written=True)
    }
    if not values:
        return {}
    base, written = run(inputs)
    values = {i: value for i, value in values.items() if is_data(names[i], tensors[i], value, i in written)}
    found = {}
    for index, value in values.items():
        # A maximum depends on one element, and a whole number may be drawn as it was.
        seeds = range(8 if value > 1 and value.is_integer() else 1)
        changes = (change_with(with_drawn({index: Constant(value)}, inputs, seed << 8), base) for seed in seeds)
        if change := next((one for one in changes if one > 0), 0):
            # What is drawn must not drown the rest of a result, in which a mistake would then not show. A power of
            # two is the same in a replay, also where the reference's last bits are not.
            excess = 2 ** math.ceil(math.log2(change)) if 1 < change < math.inf else 1
            found[index] = Constant(value, 0.5 / excess)

    # One may count only once another is drawn, as a running sum does once its maximum is not empty.
    every = {index: Constant(value) for index, value in values.items()} | found
    with_every = answer_to(with_drawn(every, inputs, 0), base) if len(every) > max(len(found), 1) else None
    if with_every is not None and farthest(with_every, base).mean > 0:
        for index in every.keys() - found.keys():
            others = {other: constant for other, constant in every.items() if other != index}
            if change_with(with_drawn(others, inputs, 0), with_every) > 0:
                found[index] = every[index]
    return found
