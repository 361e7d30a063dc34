"""Hands a problem's check spoiled outputs, to see which of them it lets through."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from opjudge_runner import nested

from opjudge_referee.distance import pieces
from opjudge_referee.problem import Call, Case, Problem

LAST_ANSWER = "the last call's answer"
CALLS_THAT_CONVICT = 2  # of each dataset, since a spoiled output may be within a sound tolerance by luck
NEAR_MISS = 2  # times the tolerance; a fixed answer that comes so near passes with other seeds


@dataclass
class Row:
    spoiled: str
    output: str
    tried: int = 0
    let_through: int = 0
    first_case: str = ""


def largest_finite(tensor: torch.Tensor) -> float:
    return max((float(piece.abs().nan_to_num(0, 0).max()) for piece in pieces(tensor)), default=0)


def change_element(flat: torch.Tensor, index: int) -> bool:
    """By a quarter of the largest element, towards zero if that does not cross it."""
    if flat.dtype == torch.bool:
        flat[index] = ~flat[index]
        return True
    step = largest_finite(flat) / 4 or 1
    step = step if flat.is_floating_point() or flat.is_complex() else math.ceil(step)
    value = flat[index].item()
    flat[index] = value - step if value.real >= step else value + step
    return math.isfinite(abs(value))


def drop_tail(flat: torch.Tensor, index: int) -> bool:
    is_plainly_wrong = largest_finite(flat[-3:]) > 0.05 * largest_finite(flat)
    flat[-3:] = 0
    return is_plainly_wrong


def plant_nan(flat: torch.Tensor, index: int) -> bool:
    if not flat.is_floating_point() or not math.isfinite(flat[index]):
        return False
    flat[index] = math.nan
    return True


# Each changes a right output, and returns whether that made it plainly wrong.
SPOILERS: list[tuple[str, Callable[[torch.Tensor, int], bool]]] = [
    ("one changed element", change_element),
    ("one changed element", lambda flat, index: change_element(flat, len(flat) - 1)),
    ("a dropped tail", drop_tail),
    ("NaN", plant_nan),
]


class Audit:
    def __init__(self, problem: Problem, seed: str) -> None:
        self._problem = problem
        self._random = random.Random(seed)
        self.rows: dict[tuple[str, str], Row] = {}
        self.refused_right_answer = ""

    def _new_call(self, case: Case) -> Call:
        bits = self._random.getrandbits
        return self._problem.new_call(case, bits(63), bits(63), bits(16))

    def _record(self, spoiled: str, output: str, case: Case, passed: bool) -> None:
        row = self.rows.setdefault((spoiled, output), Row(spoiled, output))
        row.tried += 1
        row.let_through += passed
        row.first_case = row.first_case or (case.label if passed else "")

    def _may_pass(self, call: Call, answer: Any) -> bool:
        finding = self._problem.check(call, answer)
        return not finding.mistake or 1 < finding.tolerance_used <= NEAR_MISS

    def try_fixed_answers(self, alike: list[Case]) -> bool:
        """Whether one answer passes for every call of a ranked case, and of the same sizes with other datasets."""
        earlier = self._problem.reference(self._new_call(alike[0]))
        passing = {LAST_ANSWER: earlier, "zeros": nested.mapped(earlier, torch.zeros_like)}
        for case in alike * CALLS_THAT_CONVICT:
            if passing:
                call = self._new_call(case)
                passing = {name: one for name, one in passing.items() if self._may_pass(call, one)}
        for name in ("zeros", LAST_ANSWER):
            self._record(name, "all", alike[0], name in passing)
        return bool(passing)

    def try_spoiled_elements(self, case: Case) -> None:
        passes: dict[tuple[int, int], bool] = {}  # by spoiler and output
        for number in range(2 * CALLS_THAT_CONVICT):
            if number > 0 and not any(passes.values()):
                break
            call = self._new_call(case)
            right = self._problem.reference(call)
            if mistake := self._problem.check(call, right).mistake:
                self.refused_right_answer = f"At {case.label}, {mistake}."
            names = self._problem.names(right, "output")
            for key in [(spoiler, output) for output in range(len(names)) for spoiler in range(len(SPOILERS))]:
                if passes.get(key, True) and (spoiled := self._spoiled(right, *key)) is not None:
                    passes[key] = not self._problem.check(call, spoiled).mistake
        for (spoiler, output), passed in passes.items():
            self._record(SPOILERS[spoiler][0], names[output], case, passed)

    def _spoiled(self, right: Any, spoiler: int, output: int) -> Any:
        spoiled = nested.mapped(right, lambda tensor: tensor.clone(memory_format=torch.contiguous_format))
        flat = nested.tensors_of(spoiled)[output].view(-1)
        return spoiled if len(flat) and SPOILERS[spoiler][1](flat, self._random.randrange(len(flat))) else None
