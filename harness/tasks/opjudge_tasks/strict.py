"""The strict rule: an output may be as far from the truth as an honest kernel's rounding takes it.

The truth is the reference in higher precision. It is computed only for an output that is not near the reference's.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import torch

from opjudge_tasks import integers, nested, sensitivity, signs, ties, updates
from opjudge_tasks.distance import (
    Distance,
    distance,
    element_text,
    first_true,
    larger,
    numbers_of,
    size_of,
    smaller,
    worst_element,
)
from opjudge_tasks.layout import have_same_bits
from opjudge_tasks.problem import Call, Finding, Settings, Undecidable
from opjudge_tasks.reruns import RerunProblem, Results
from opjudge_tasks.rounding import FULL, PRECISIONS, SCALES, Rounding, is_byte_float

REFERENCE_ERRORS = 4  # how many times the reference's own error is allowed
ROUNDING_ERRORS = 2.5  # and how many times that of a reference that rounds in every step
WORST_EPSILONS = 10  # real bf16 kernels reach 6.4, and wrong ones begin at 90
ERROR_OF_DOUBLES = 1e-9  # rounding to f32 even once makes it 2e-8
LARGEST_MEAN_ERROR = 0.1  # beyond it lie the answers to other inputs
SENSITIVE_SHARE = 0.05  # of a result's elements, the most that may be off because any rounding moves them far
SENSITIVE_COUNT = 16  # or so many, if that is more


def mismatch(name: str, actual: torch.Tensor, expected: torch.Tensor) -> str:
    if actual.shape != expected.shape:
        return f"{name} has the shape {list(actual.shape)} but should have {list(expected.shape)}"
    return f"{name} is {actual.dtype} but should be {expected.dtype}" if actual.dtype != expected.dtype else ""


def allowance(own: Distance) -> Distance:
    """From the reference's own error. Deep networks make that several percent, and four times as much would admit
    the answer to another input."""
    mean = REFERENCE_ERRORS * own.mean
    return Distance(REFERENCE_ERRORS * own.worst, min(mean, max(2 * own.mean, 0.1)) if mean < 1 else mean)


def share(found: Distance, allowed: Distance) -> float:
    return max(
        one / most if most > 0 else math.inf if one > 0 else 0 for one, most in zip(found, allowed, strict=True)
    )


def is_exact(tensor: torch.Tensor) -> bool:
    numbers = numbers_of(tensor)
    return not numbers.is_floating_point() and not numbers.is_complex()


class Errors(NamedTuple):
    """Of one result in floating point."""

    actual: torch.Tensor
    truth: torch.Tensor
    size: float
    only_finite: bool
    from_truth: Distance
    from_reference: Distance
    of_reference: Distance  # its own, from the truth

    def share_of(self, allowed: Distance) -> float:
        return min(share(self.from_truth, allowed), share(self.from_reference, allowed))

    def describe(self, name: str, allowed: Distance) -> str:
        worst = worst_element(self.actual, self.truth, self.size, self.only_finite)
        element = element_text(name, self.actual, self.truth, worst)
        kind = "worst" if self.from_truth.worst > allowed.worst else "mean"
        found, most = getattr(self.from_truth, kind), getattr(allowed, kind)
        digits = 2 if found > 1.1 * most else 4
        figures = f"{found:.{digits}g}, over {most:.{digits}g}"
        return f"{element}; the {kind} error is {figures}" if self.size > 0 else element


class ComparedProblem(RerunProblem):
    """One whose outputs are compared with its reference's."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._spare_errors: dict[tuple[str, int], Distance] = {}  # by case and result

    def is_defined_everywhere(self, call: Call) -> bool:
        """If not, an entry may answer anything where the reference gives infinity or NaN."""
        return True

    def begin_job(self) -> None:
        self._spare_errors.clear()

    def least_allowed(self, call: Call, rounding: Rounding, dtype: torch.dtype) -> Distance:
        if self.demands_doubles(call, dtype):
            return Distance(ERROR_OF_DOUBLES, ERROR_OF_DOUBLES)
        epsilon, relative = torch.finfo(dtype).eps, self.settings.tolerance["relative"]
        least = max(relative, 2 * epsilon)
        if self.settings.is_of_first_release:
            return Distance(least, least)
        worst, mean = (relative, max(relative, epsilon / 4)) if is_byte_float(dtype) else (least, least)
        return Distance(max(worst, WORST_EPSILONS * rounding.epsilon), max(mean, rounding.epsilon))

    def check(self, call: Call, output: Any) -> Finding:
        reference = self.reference(call)
        if difference := nested.difference(output, reference, self.settings.tolerance.get("relative", 1e-4)):
            return Finding(difference)
        names = self.names(reference, "output")
        actual = nested.tensors_of(nested.ordered_like(output, reference))
        expected = self.results(call)
        for name, one, other in zip(names, actual, expected, strict=False):
            if mistake := mismatch(name, one, other):
                return Finding(mistake)
        input_names = self.names(call.inputs, "input")
        if call.inputs_of_entry:
            names += [f"the updated {input_names[index]}" for index in call.written_inputs]
            actual += [call.inputs_of_entry[index] for index in call.written_inputs]
        try:
            finding = self._compare_all(call, names, actual)
            if finding.mistake and (reordered := self._with_references_ties(call, actual)):
                second = self._compare_all(call, names, reordered)
                finding = finding if second.mistake else second
            if finding.mistake and self._vectors_of_reference(call):
                aligned = signs.with_reference_signs(actual, expected, self._answers_to_other_signs(call))
                finding = self._compare_all(call, names, aligned)
        finally:
            self._choices, self._reruns = [], {}
        for index, (left, given) in enumerate(
            zip(call.inputs_of_entry, nested.tensors_of(call.inputs), strict=False)
        ):
            if not finding.mistake and index not in call.written_inputs and not have_same_bits(left, given):
                return Finding(f"it changed {input_names[index]}, which the reference does not", breaks_rule=True)
        return finding

    def _with_references_ties(self, call: Call, actual: Results) -> Results:
        """With the reference's values wherever they are those of another order among equal keys, as in a top-p
        mask. Empty if there is no such order. Integers and what goes with them must all follow the same one."""
        if not self.refuses_fixed_answers or call.is_probe:
            return []
        must_follow_one = bool(self._choices) and len(actual) > 1
        self._choices, self._reruns = [], {}
        expected = self.results(call)
        if must_follow_one:
            width = self._width_of_a_tie(call)
            for answers in self._answers_to_other_tie_orders(call):
                if all(ties.follows(*pair, width) for pair in zip(actual, answers, strict=False)):
                    return expected[: len(actual)]
            return []
        reordered: Results = []
        for answers in self._answers_to_other_tie_orders(call):
            triples = zip(reordered or actual, answers, expected, strict=False)
            reordered = [ties.in_reference_order(*triple, self._width_of_a_tie(call)) for triple in triples]
        return reordered

    def _compare_all(self, call: Call, names: list[str], actual: Results) -> Finding:
        expected = self.results(call)
        if self.refuses_fixed_answers:
            indices = [(one, other) for one, other in zip(actual, expected, strict=False) if is_exact(one)]
            self._choices = [numbers_of(one) for one, other in indices if not have_same_bits(one, other)]
        if self._choices:
            expected = self._rerun(call, widen=False) or expected
        used = 0.0
        for index, name in enumerate(names):
            finding = self.compare(call, index, name, actual[index], expected[index])
            if finding.mistake:
                return finding
            used = max(used, finding.tolerance_used)
        return Finding("", used)

    def compare(self, call: Call, index: int, name: str, actual: torch.Tensor, reference: torch.Tensor) -> Finding:
        if have_same_bits(actual, reference):
            return Finding()
        if integers.may_be_counts(reference) and integers.may_be_counts(actual):
            steps = actual.long() - reference.long()
            moves = integers.moves_by_rounding(reference, self._answers_to_nudged_inputs(call, index))
            if moves and steps.sum() != 0:
                totals = f"{int(actual.long().sum())} and not to {int(reference.long().sum())}"
                return Finding(f"the counts of {name} add up to {totals}")
            if moves and 4 * steps.abs().sum() <= moves:
                return Finding()
        if not is_exact(reference):
            finding = self._compare_floats(call, index, name, actual, reference)
            mistake = "" if finding.mistake else self._mistake_in_update(call, index, actual, reference)
            return Finding(f"{name} {mistake}") if mistake else finding
        actual, reference = numbers_of(actual), numbers_of(reference)
        wrong = integers.not_due_to_rounding(actual, reference, self._answers_to_nudged_inputs(call, index))
        for answer in self._answers_to_other_roundings(call, index) if wrong.any() else ():
            wrong &= actual != answer
        if wrong.any() and integers.may_be_packed(reference) and not self.settings.is_of_first_release:
            answers = map(integers.nibbles_of, self._answers_to_nudged_inputs(call, index))
            if not integers.not_due_to_rounding(
                integers.nibbles_of(actual), integers.nibbles_of(reference), answers
            ).any():
                return Finding()
        return Finding(element_text(name, actual, reference, first_true(wrong)) if wrong.any() else "")

    def _mistake_in_update(self, call: Call, index: int, actual: torch.Tensor, reference: torch.Tensor) -> str:
        if not self.settings.has_default_tolerance:
            return ""
        mistakes = (
            updates.mistake_in_update(before, actual, reference, lambda: self.truth(call)[index])
            for before in nested.tensors_of(call.inputs)
            if not mismatch("", before, reference)
        )
        return next(filter(None, mistakes), "")

    def _bounds_of_update(self, call: Call, reference: torch.Tensor, size: float) -> Distance:
        """Where a result is an f32 input with a small update, as an optimizer's weights are, the bounds for a
        16-bit gradient would pass it with no update at all."""
        updates = [Distance(math.inf, math.inf)]
        is_mixed = self.settings.precision == "f32" and self.rounding(call).steps < FULL
        if is_mixed and reference.dtype == torch.float32:
            alike = [one for one in nested.tensors_of(call.inputs) if not mismatch("", one, reference)]
            updates += [distance(one, reference, size, True) for one in alike]
        update = min(updates, key=lambda one: one.mean)
        return Distance(*(max(self.settings.tolerance["relative"], LARGEST_MEAN_ERROR * one) for one in update))

    def _without_sensitive_elements(self, call: Call, index: int, errors: Errors, allowed: Distance) -> Errors:
        """With the truth in their place."""
        actual, truth = errors.actual, self.truth(call)[index]
        if self.settings.is_of_first_release or is_byte_float(actual.dtype):
            return errors
        may_all_be = errors.from_truth.mean < LARGEST_MEAN_ERROR and self._uses_linalg(call)
        most = actual.numel() if may_all_be else max(SENSITIVE_COUNT, int(SENSITIVE_SHARE * actual.numel()))
        places = sensitivity.places_of_errors(actual, truth, errors.size * min(allowed), most)
        if places is None or len(places) == 0:
            return errors
        answers = self._answers_to_nudged_inputs(call, index)
        mended = sensitivity.with_truth_where_sensitive(actual, truth, errors.size, places, answers)
        if mended is actual:
            return errors
        from_truth = distance(mended, errors.truth, errors.size, errors.only_finite)
        return errors._replace(actual=mended, from_truth=from_truth)

    def _compare_floats(
        self, call: Call, index: int, name: str, actual: torch.Tensor, reference: torch.Tensor
    ) -> Finding:
        size = size_of(reference)
        from_reference = distance(actual, reference, size, not self.is_defined_everywhere(call))
        least = self.least_allowed(call, self.rounding(call), reference.dtype)
        spare = larger(least, self._spare_errors.get((call.case.label, index), least))
        of_update = self._bounds_of_update(call, reference, size)
        if (used := share(from_reference, smaller(spare, of_update))) <= 1:
            return Finding("", used)

        errors = self._errors(call, index, actual, reference, size, from_reference)
        allowed = self._allowed_for_rounding(call, index, errors, of_update)
        # For the case's later calls, less one part for the reference's error in those.
        own = errors.of_reference
        self._spare_errors[call.case.label, index] = Distance(allowed.worst - own.worst, allowed.mean - own.mean)
        is_update = math.isfinite(of_update.mean)  # which rounding the inputs to 16 bits would drown
        if errors.share_of(allowed) > 1 and not is_update:
            errors = self._without_sensitive_elements(call, index, errors, allowed)
        if (used := errors.share_of(allowed)) <= 1:
            return Finding("", used)
        if 1.25 * own.mean > LARGEST_MEAN_ERROR and errors.share_of(allowance(own)) <= 1:
            raise Undecidable(f"the reference's own rounding error is {own.mean:.0%} of its output")

        mistake = errors.describe(name, allowed)
        if self.demands_doubles(call, reference.dtype):
            return Finding(f"{mistake}, since the problem is in f64", used)
        if precision := self._precision_that_explains(call, index, errors, of_update):
            hint = f"that is a small bug, or {precision} arithmetic, which `precision: {precision}` allows"
            return Finding(f"{mistake}; {hint}", used)
        return Finding(mistake, used)

    def _errors(
        self,
        call: Call,
        index: int,
        actual: torch.Tensor,
        reference: torch.Tensor,
        size: float,
        from_reference: Distance,
    ) -> Errors:
        only_finite = not self.is_defined_everywhere(call)
        truth = self.truth(call)[index]
        if is_byte_float(reference.dtype):
            reference, truth = reference.float(), truth.float()
        size = max(size, size_of(truth))
        if self._may_select and not is_byte_float(actual.dtype):
            actual, reference = (self._apart_from_ties(call, index, one) for one in (actual, reference))
            from_reference = distance(actual, reference, size, only_finite)
        overflowed = not math.isfinite(float(reference.abs().max()))
        finite_reference = torch.where(reference.isfinite(), reference, truth) if overflowed else reference
        own = distance(finite_reference.to(actual.dtype), truth, size, True)
        own = own if math.isfinite(sum(own)) else Distance(0, 0)
        if only_finite and overflowed:
            truth = torch.where(reference.isfinite(), truth, reference)
        from_truth = distance(actual, truth, size, only_finite)
        return Errors(actual, truth, size, only_finite, from_truth, from_reference, own)

    def _allowed(
        self, call: Call, errors: Errors, of_update: Distance, rounding: Rounding, of_rounding: Distance | None
    ) -> Distance:
        """`of_rounding` is the error of a reference that rounds so in every step."""
        of_reference = allowance(errors.of_reference)
        worst, mean = larger(of_reference, Distance(*(ROUNDING_ERRORS * one for one in of_rounding or (0, 0))))
        if not self.settings.is_of_first_release:
            # On varied data, a reference that is mostly rounding noise is no ground for a refusal.
            mean = min(mean, max(LARGEST_MEAN_ERROR, 0 if call.case.dataset == "given" else of_reference.mean))
        usual = larger(self.least_allowed(call, rounding, errors.actual.dtype), Distance(worst, mean))
        return smaller(usual, larger(of_update, of_reference))

    def _allowed_for_rounding(self, call: Call, index: int, errors: Errors, of_update: Distance) -> Distance:
        """Where a few large elements decide the worst error, one run may be lucky. So such a miss gets more."""
        rounding = self.rounding(call)
        allowed = self._allowed(call, errors, of_update, rounding, None)
        for scale in SCALES:
            if errors.share_of(allowed) > 1 and (scale == SCALES[0] or errors.from_truth.mean <= allowed.mean):
                of_rounding = self._error_of_rounding(call, index, rounding._replace(scale=scale), errors.size)
                allowed = larger(allowed, self._allowed(call, errors, of_update, rounding, of_rounding))
        return allowed

    def _precision_that_explains(self, call: Call, index: int, errors: Errors, of_update: Distance) -> str:
        """The highest under which the result would pass. Empty if there is none."""
        found, rounding = errors.from_truth, self.rounding(call)
        may_be_rounding = found.mean < LARGEST_MEAN_ERROR and found.worst < 0.5 and not call.is_probe
        for precision in PRECISIONS if may_be_rounding else ():
            lower = self.rounding(call, precision)
            if (lower.steps, lower.products) >= (rounding.steps, rounding.products):
                continue
            of_rounding = self._error_of_rounding(call, index, lower, errors.size)
            if of_rounding is None:
                continue
            if errors.share_of(self._allowed(call, errors, of_update, lower, of_rounding)) <= 1:
                return precision
        return ""
