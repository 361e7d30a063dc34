"""A problem that is a function from named inputs to named outputs, with a tolerance of its own."""

from __future__ import annotations

import abc
import contextlib
import dataclasses
import re
from collections.abc import Callable
from typing import Any

import torch

from opjudge_tasks import nested, reading, seeding
from opjudge_tasks.calling import Declared, Signature, as_outputs
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.distance import PIECE, element_text, first_true
from opjudge_tasks.problem import Binding, Call, Case, Finding, Mistake, Settings, Undecidable
from opjudge_tasks.reruns import Change
from opjudge_tasks.strict import ComparedProblem, mismatch
from opjudge_tasks.survey import Survey
from opjudge_tasks.variation import Variation, domain_of

Inputs = dict[str, Any]
TOLERANCE = {"relative": 1e-4}  # of the strict rule
FLAGS = re.compile(r"mask|valid|keep|flag")  # whose ones mean yes
PARAMETERS = re.compile(r"weight|bias|gamma|beta")
OTHER_HARDWARE = re.compile(
    r"not implemented for|(not|only|un)[ _]?supported (on|for|in|by)|NOT_SUPPORTED|compute capability"
    r"|no kernel image|\bsm_?\d{2,3}|Blackwell|Could not run '|can't allocate memory",
    re.IGNORECASE,
)


def with_real_weights(name: str, value: Any) -> Any:
    """An entry could leave out a weight that is all ones, or a bias that is all zeros."""
    if not isinstance(value, torch.Tensor) or not value.is_floating_point() or value.dtype.itemsize == 1:
        return value
    if FLAGS.search(name.lower()) or value.numel() == 0:
        return value
    least, most = map(float, torch.aminmax(value))
    if least == most == 1:
        return torch.empty_like(value).uniform_(0.5, 1.5)
    if not PARAMETERS.search(name.lower()):
        return value
    if least == most == 0:
        return torch.empty_like(value).uniform_(-0.5, 0.5)
    if value.dim() == 1 and value.dtype.itemsize >= 4 and most >= 1 and not torch.equal(value, value.round()):
        return torch.where(
            value == 1, torch.empty_like(value).uniform_(0.5, 1.5), value
        )  # several, packed into one
    return value


def shuffled(tensor: torch.Tensor) -> torch.Tensor:
    """A list in no order. A sorted one, or a matrix, may have a structure that an entry is entitled to."""
    if tensor.dim() != 1 or tensor.dtype.itemsize == 1:
        return tensor
    steps = tensor.double().diff()
    is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
    return tensor if is_sorted else tensor[torch.randperm(len(tensor), device=tensor.device)]


def shapes_in(inputs: Inputs) -> list[Any]:
    return [
        one.shape if isinstance(one, torch.Tensor) else isinstance(one, list) and one for one in inputs.values()
    ]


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


class FunctionProblem(ComparedProblem):
    has_floor = True
    entries_may_fill_outputs = True
    keeps_own_check = True  # under the strict rules too, unless a fixed answer passes it
    signature: Signature

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._has_own_check = settings.native or self.keeps_own_check
        self._variation: Variation | None = None
        self._shuffles = False
        self._first_draws: dict[str, tuple[int, list[Any]]] = {}  # by case: the seed, and the shapes that it gave

    @abc.abstractmethod
    def draw(self, case: Case) -> Inputs:
        """The problem's own inputs, from generators that have been seeded."""

    @abc.abstractmethod
    def answer(self, inputs: Inputs) -> Any:
        """As the problem's reference gives it."""

    @abc.abstractmethod
    def own_check(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        """A clause, which is empty for a pass. Types and shapes are right."""

    def is_ranked(self, case: Case) -> bool:
        """The others are edge cases, and are left as they were written."""
        return True

    @staticmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        signature = Signature(**notes)
        return signature.in_c(defined.function) if isinstance(defined, Declared) else signature.filling(defined)

    def notes_for_runner(self) -> dict[str, Any]:
        return dataclasses.asdict(self.signature)

    def names(self, data: Any, kind: str) -> list[str]:
        if kind == "output":
            return list(self.signature.outputs)
        return [name for name, value in data.items() if isinstance(value, torch.Tensor)]

    def is_foreign(self, error: BaseException) -> bool:
        if isinstance(error, ImportError | FileNotFoundError) or isinstance(error.__cause__, ImportError):
            return True
        needs_gpu = not is_gpu(self.device) and bool(re.search("cuda|nvidia", str(error), re.IGNORECASE))
        return needs_gpu or (
            isinstance(error, RuntimeError | ValueError) and bool(OTHER_HARDWARE.search(str(error)))
        )

    def is_defined_everywhere(self, call: Call) -> bool:
        return self._variation is None

    def _seeded_inputs(self, case: Case, seed: int) -> Inputs:
        seeding.seed_everything(seed, self.device)
        with contextlib.nullcontext() if self.settings.native else seeding.overruling_own_seeds(seed, self.device):
            inputs = self.draw(case)
        if not self.settings.native and self.is_ranked(case):
            inputs = {name: with_real_weights(name, value) for name, value in inputs.items()}
        return dict(nested.mapped(inputs, lambda tensor: tensor.detach().to(self.device).contiguous()))

    def _own_inputs(self, case: Case, seed: int) -> Inputs:
        """A case's buffers are fixed. Where a problem draws its sizes too, the first draw is scaled instead."""
        inputs = self._seeded_inputs(case, seed)
        if not nested.tensors_of(inputs):
            raise Undecidable("it has no tensor as an input, so that every call has the same answer")
        first_seed, shapes = self._first_draws.setdefault(case.label, (seed, shapes_in(inputs)))
        if shapes_in(inputs) == shapes:
            return inputs
        inputs = self._seeded_inputs(case, first_seed)
        scaling = Variation(tuple(map(domain_of, nested.tensors_of(inputs))))
        return dict(scaling.apply(inputs, "given", seed, planted=0))

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        inputs = self._own_inputs(case, seed)
        if not self.is_ranked(case):
            return inputs
        if self._shuffles:
            seeding.seed_torch(seed ^ 1, self.device)
            return nested.mapped(inputs, shuffled)
        return self._variation.apply(inputs, "given", seed ^ 1) if self._variation else inputs

    def run_reference(self, inputs: Any) -> Any:
        outputs = as_outputs(self.answer(inputs), self.signature.outputs, self.device)
        items = outputs if isinstance(outputs, tuple) else (outputs,)
        if len(items) != len(self.signature.outputs) or not all(isinstance(one, torch.Tensor) for one in items):
            due = ", ".join(self.signature.outputs)
            raise self.mistake_in(
                None, f"its reference returns {nested.kind_of(outputs)}, and the outputs are {due}"
            )
        return nested.mapped(outputs, lambda tensor: tensor.detach().to(self.device).contiguous())

    def reference_before(self, call: Call, widen: Change | None) -> Callable[[Any], Any]:
        return self.run_reference

    def initial_outputs(self, call: Call) -> list[torch.Tensor | None]:
        return [None] * len(self.signature.outputs)

    def unread_bytes(self, call: Call) -> int:
        return reading.unread_bytes(self.inputs_to_run(call), self.run_reference)

    def check(self, call: Call, output: Any) -> Finding:
        if not self._has_own_check and self.is_ranked(call.case):
            return super().check(call, output)
        reference = self.reference(call)
        if difference := nested.difference(output, reference, 0):
            return Finding(difference)
        actual, expected = nested.tensors_of(output), nested.tensors_of(reference)
        mismatches = map(mismatch, self.signature.outputs, actual, expected)
        return Finding(next(filter(None, mismatches), "") or self.own_check(call, actual, expected))

    def make_checkable(self, case: Case) -> None:
        """Tries the problem's own check, then the strict rule, and then varied or shuffled data. Those come last,
        since that may break what a statement promises of it."""
        if not self.is_ranked(case):
            return
        if self._has_own_check and not self.fixed_answer_that_passes(case):
            return
        self._has_own_check, self._variation, self._shuffles = False, None, False
        if not (cause := self.fixed_answer_that_passes(case)):
            return
        with self.own_code():
            survey = Survey(
                lambda seed: self._own_inputs(case, seed),
                lambda inputs: self.reference(Call(case, 0, 0, inputs)),
                self.settings.tolerance["relative"],
            )
            for self._variation in survey.variations(highest=256):  # noqa: B020
                if not self.fixed_answer_that_passes(case):
                    return
        self._has_own_check, self._variation, self._shuffles = self.keeps_own_check, None, True
        with contextlib.suppress(Mistake):  # the reference may refuse that order
            if not self.fixed_answer_that_passes(case):
                return
        self._shuffles = False
        raise Undecidable(cause)
