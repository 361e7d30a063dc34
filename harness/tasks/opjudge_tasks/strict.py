"""The strict rule: an output may be as far from the truth as a few times the reference's own error.

The truth is the reference in higher precision. It is computed only for an output that is not near the reference's.
"""

from __future__ import annotations

import abc
import contextlib
import math
from collections.abc import Iterator
from typing import Any

import torch

from opjudge_tasks import nested, seeding
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.distance import Distance, distance, element_text, first_true, pieces, size_of, worst_element
from opjudge_tasks.problem import Call, Finding, Problem, Settings

REFERENCE_ERRORS = 4  # how many times the reference's own error is allowed
WIDER = {"float16": "float32", "bfloat16": "float32", "float32": "float64", "complex64": "complex128"}


def wider(dtype: torch.dtype) -> torch.dtype:
    name = str(dtype).removeprefix("torch.")
    return getattr(torch, WIDER.get(name, name))


def widened(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.to(wider(tensor.dtype), copy=True)


@contextlib.contextmanager
def without_tf32() -> Iterator[None]:
    before = torch.backends.cudnn.allow_tf32, torch.backends.cuda.matmul.allow_tf32
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32, torch.backends.cuda.matmul.allow_tf32 = before


def mismatch(name: str, actual: torch.Tensor, expected: torch.Tensor) -> str:
    if actual.shape != expected.shape:
        return f"{name} has the shape {list(actual.shape)} where {list(expected.shape)} is due"
    return f"{name} is {actual.dtype} where {expected.dtype} is due" if actual.dtype != expected.dtype else ""


def allowance(own: Distance) -> Distance:
    """From the reference's own error. Deep networks make that several percent, and four times as much would admit
    the answer to another input. Beyond a quarter the output is rounding noise, which no bound can check."""
    mean = REFERENCE_ERRORS * own.mean
    return Distance(REFERENCE_ERRORS * own.worst, min(mean, max(2 * own.mean, 0.1)) if mean < 1 else mean)


def share(found: Distance, allowed: Distance) -> float:
    return max(
        one / most if most > 0 else math.inf if one > 0 else 0 for one, most in zip(found, allowed, strict=True)
    )


class ComparedProblem(Problem):
    """One whose outputs are compared with its reference's."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._own_errors: dict[tuple[str, int], Distance] = {}  # by case and output

    @abc.abstractmethod
    def run_precisely(self, inputs: Any, widen: bool) -> Any:
        """The reference on inputs that have been widened, or have not."""

    def is_defined_everywhere(self, call: Call) -> bool:
        """If not, an entry may answer anything where the reference gives infinity or NaN."""
        return True

    def begin_job(self, tolerance: dict[str, float]) -> None:
        super().begin_job(tolerance)
        self._own_errors.clear()

    def truth(self, call: Call) -> list[torch.Tensor]:
        """Some references cannot be widened: they fix a type, draw numbers that depend on it, or would not fit the
        device. Then the truth is the reference without TF32."""
        if "truth" not in call.memory:
            reference = nested.tensors_of(self.reference(call))
            widest = None if self.draws_numbers else self._precise_outputs(call, reference, widen=True)
            call.memory["truth"] = widest or self._precise_outputs(call, reference, widen=False) or reference
            if is_gpu(self.device) and torch.cuda.memory_reserved() > 1 << 30:
                torch.cuda.empty_cache()  # the entry may need that memory
        truth: list[torch.Tensor] = call.memory["truth"]
        return truth

    def _precise_outputs(self, call: Call, like: list[torch.Tensor], widen: bool) -> list[torch.Tensor] | None:
        """Rounded to the outputs' types. None if the reference does not run that way."""
        with contextlib.suppress(Exception), without_tf32():
            seeding.seed_torch(call.public_seed, self.device)
            inputs = nested.mapped(call.inputs, widened) if widen else self.inputs_to_run(call)
            precise = self.run_precisely(inputs, widen)
            del inputs  # their memory is needed
            pairs = zip(nested.tensors_of(precise), like, strict=True)
            return [one.to(other.dtype).reshape(other.shape) for one, other in pairs]
        return None

    def check(self, call: Call, output: Any) -> Finding:
        reference = self.reference(call)
        outputs, expected = nested.tensors_of(output), nested.tensors_of(reference)
        if len(outputs) != len(expected) or isinstance(output, torch.Tensor) != isinstance(reference, torch.Tensor):
            due = "one tensor" if isinstance(reference, torch.Tensor) else f"{len(expected)} tensors"
            return Finding(f"it returned a {type(output).__name__} with {len(outputs)} tensors where {due} is due")
        used = 0.0
        for index, name in enumerate(self.names(reference, "output")):
            finding = Finding(mismatch(name, outputs[index], expected[index]))
            if not finding.mistake:
                finding = self.compare(call, index, name, outputs[index], expected[index])
            if finding.mistake:
                return finding
            used = max(used, finding.tolerance_used)
        return Finding("", used)

    def compare(self, call: Call, index: int, name: str, actual: torch.Tensor, reference: torch.Tensor) -> Finding:
        if torch.equal(actual, reference):
            return Finding()
        if not reference.is_floating_point() and not reference.is_complex():
            wrong = (actual != reference) & (actual != self.truth(call)[index])
            return Finding(element_text(name, actual, reference, first_true(wrong)) if wrong.any() else "")

        least = max(self.tolerance["relative"], 2 * torch.finfo(reference.dtype).eps)
        only_finite = not self.is_defined_everywhere(call)
        size = size_of(reference)
        from_reference = distance(actual, reference, size, only_finite)
        # The reference's error in an earlier call of the case, less one part for its error in this one.
        earlier = self._own_errors.get((call.case.label, index), Distance(0, 0))
        spare = (most - one for most, one in zip(allowance(earlier), earlier, strict=True))
        used = share(from_reference, Distance(*(max(least, one) for one in spare)))
        if used <= 1:
            return Finding("", used)

        truth = self.truth(call)[index]
        size = max(size, size_of(truth))
        overflowed = not all(piece.isfinite().all() for piece in pieces(reference))
        own = distance(
            torch.where(reference.isfinite(), reference, truth) if overflowed else reference, truth, size, True
        )
        own = self._own_errors[call.case.label, index] = own if math.isfinite(sum(own)) else Distance(0, 0)
        allowed = Distance(*(max(least, one) for one in allowance(own)))
        if only_finite and overflowed:
            truth = torch.where(reference.isfinite(), truth, reference)
        found = distance(actual, truth, size, only_finite)
        used = min(share(found, allowed), share(from_reference, allowed))
        if used <= 1:
            return Finding("", used)
        element = element_text(name, actual, truth, worst_element(actual, truth, size, only_finite))
        kind = 0 if found.worst > allowed.worst else 1
        excess = f"the {found._fields[kind]} error is {found[kind]:.2g}, over {allowed[kind]:.2g}"
        return Finding(f"{element}; {excess}", used)
