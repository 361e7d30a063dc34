"""A problem's own tolerance, and how it and the strict rule correct each other."""

from __future__ import annotations

import abc
import contextlib
import math
from collections.abc import Callable
from typing import Any

import torch

from opjudge_tasks import nested, sensitivity
from opjudge_tasks.distance import PIECE, distance, element_text, first_true, numbers_of, size_of
from opjudge_tasks.layout import have_same_bits
from opjudge_tasks.problem import NEAR_MISS, Call, Case, Finding, Undecidable
from opjudge_tasks.rounding import FULL, Rounding
from opjudge_tasks.strict import LARGEST_MEAN_ERROR, ComparedProblem, is_exact, mismatch

DOUBTFUL_SHARE = 1 / 3  # of the strict rule's bounds, beyond which the problem's own tolerance must hold too
DOUBTFUL_MEAN_ERROR = 0.02  # beyond which the strict rule must hold too, since an `atol` may dwarf the outputs
AS_ACCURATE = 1.5  # times the reference's own error


def mean_error(actual: list[torch.Tensor], expected: list[torch.Tensor]) -> float:
    """Over all outputs together, so that one which is only rounding noise does not count."""
    error = length = 0.0
    for ours, theirs in zip(map(numbers_of, actual), map(numbers_of, expected), strict=True):
        if theirs.is_floating_point():
            error = math.hypot(error, distance(ours, theirs, 1, True).mean * math.sqrt(theirs.numel()))
            length = math.hypot(length, size_of(theirs) * math.sqrt(theirs.numel()))
    return error / length if length > 0 else 0


def nearer(actual: torch.Tensor, expected: torch.Tensor) -> torch.Tensor:
    """A problem's own check does not tell by how much an answer misses, so a near miss is turned into a pass."""
    if not actual.is_floating_point() or actual.dtype.itemsize == 1:
        return actual
    return torch.where(expected.isfinite() & actual.isfinite(), expected.lerp(actual, 1 / NEAR_MISS), actual)


def first_outside(
    name: str, actual: torch.Tensor, expected: torch.Tensor, is_near: Callable[[Any, Any], Any]
) -> tuple[int, str]:
    """How many elements are not near the expected ones, and a clause on the first."""
    wide = torch.float32 if actual.is_floating_point() and actual.dtype.itemsize < 8 else torch.float64
    count, clause = 0, ""
    for number, pair in enumerate(
        zip(actual.reshape(-1).split(PIECE), expected.reshape(-1).split(PIECE), strict=True)
    ):
        wrong = ~is_near(*(piece.to(wide) for piece in pair))
        count += int(wrong.sum())
        if count and not clause:
            clause = element_text(name, actual, expected, number * PIECE + first_true(wrong))
    return count, clause


class ProblemWithOwnCheck(ComparedProblem):
    @abc.abstractmethod
    def own_check(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        """A clause, which is empty for a pass. Types and shapes are right."""

    def is_ranked(self, case: Case) -> bool:
        """The others are edge cases, and are left as they were written."""
        return True

    def check_by_own_tolerance(self, call: Call, output: Any, limits_mean_error: bool) -> Finding:
        reference = self.reference(call)
        if difference := nested.difference(output, reference, 0):
            return Finding(difference)
        actual, expected = nested.tensors_of(output), nested.tensors_of(reference)
        if mistake := next(filter(None, map(mismatch, self.names(reference, "output"), actual, expected)), ""):
            return Finding(mistake)
        if call.is_probe:
            actual = list(map(nearer, actual, expected))
        if limits_mean_error and (error := mean_error(actual, expected)) > LARGEST_MEAN_ERROR:
            return Finding(f"the mean error is {error:.2g}, over {LARGEST_MEAN_ERROR}")
        finding = Finding(self.own_check(call, actual, expected))
        if self.settings.native or call.is_probe:
            return finding
        with contextlib.suppress(Undecidable):
            return self._with_opinion_of_strict_rule(call, output, finding)
        return finding

    def with_opinion_of_own_check(self, call: Call, output: Any, strict: Finding) -> Finding:
        """The strict rule leaves 16-bit types room for much rounding, in which a small mistake also fits."""
        if strict.mistake or strict.tolerance_used < DOUBTFUL_SHARE or call.is_probe:
            return strict
        actual = nested.tensors_of(output)
        with contextlib.suppress(Undecidable):
            mistake = self.own_check(call, actual, nested.tensors_of(self.reference(call)))
            if mistake and not self._is_refused_for_rounding(call, actual):
                return Finding(mistake, strict.tolerance_used)
        return strict

    def _with_opinion_of_strict_rule(self, call: Call, output: Any, own: Finding) -> Finding:
        """The problem's own check may have refused an accurate output, or passed a poor one."""
        actual, expected = nested.tensors_of(output), nested.tensors_of(self.reference(call))
        if own.mistake:
            if mean_error(actual, expected) > LARGEST_MEAN_ERROR or super().check(call, output).mistake:
                return own
            return Finding() if self._is_refused_for_rounding(call, actual) else own
        if not self.is_ranked(call.case):
            return own
        error = max(mean_error([one], [other]) for one, other in zip(actual, expected, strict=True))
        return super().check(call, output) if error > DOUBTFUL_MEAN_ERROR else own

    def _is_refused_for_rounding(self, call: Call, actual: list[torch.Tensor]) -> bool:
        """Whether the problem's own check demands the reference's very rounding errors. In 16 bits, nudged inputs
        move every element as far as a small mistake does, so there the mean error decides."""
        expected = nested.tensors_of(self.reference(call))
        differing = [index for index, one in enumerate(actual) if not have_same_bits(one, expected[index])]
        if any(is_exact(expected[index]) for index in differing):
            return False
        if self.rounding(call).steps < FULL or any(expected[index].dtype.itemsize < 4 for index in differing):
            return all(self._is_as_accurate_as_reference(call, index, actual[index]) for index in differing)
        mended = list(actual)
        for index in differing:
            due = expected[index]
            if sensitivity.is_selection(due, nested.tensors_of(call.inputs)):
                continue
            # The nudges of an element's few terms may cancel each other.
            is_within_a_nudge = torch.isclose(actual[index], due, rtol=self.nudge(call, due.dtype), atol=0)
            nearly = torch.where(is_within_a_nudge, due, actual[index])
            answers = self._answers_to_nudged_inputs(call, index)
            mended[index] = sensitivity.with_truth_where_sensitive(nearly, due, size_of(due), slice(None), answers)
        return not self.own_check(call, mended, expected)

    def _is_as_accurate_as_reference(self, call: Call, index: int, actual: torch.Tensor) -> bool:
        truth = self.truth(call)[index]
        size = size_of(truth)
        errors = [distance(self.results(call)[index], truth, size, True).mean]
        if of_quantizing := self._error_of_rounding(call, index, Rounding(), size):
            errors.append(of_quantizing.mean)
        return distance(actual, truth, size, True).mean <= AS_ACCURATE * max(errors)
