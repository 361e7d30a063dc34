"""A problem that is a function from named inputs to named outputs, with a tolerance of its own."""

from __future__ import annotations

import abc
import contextlib
import dataclasses
import enum
import re
from collections.abc import Callable, Iterator
from typing import Any

import torch

from opjudge_tasks import nested, reading, seeding
from opjudge_tasks.calling import Declared, Signature, as_outputs
from opjudge_tasks.constants import Constants, find_constants, with_drawn
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.own_check import ProblemWithOwnCheck, mean_error
from opjudge_tasks.problem import NEAR_MISS, Binding, Call, Case, Finding, Mistake, Settings, Undecidable
from opjudge_tasks.reruns import Change
from opjudge_tasks.strict import LARGEST_MEAN_ERROR
from opjudge_tasks.survey import Survey
from opjudge_tasks.torch_settings import full_precision
from opjudge_tasks.variation import Variation, domain_of

Inputs = dict[str, Any]
PARAMETERS = re.compile(r"weight|bias|gamma|beta")
OTHER_HARDWARE = re.compile(
    r"not implemented for|(not|only|un)[ _]?supported (on|for|in|by)|NOT_SUPPORTED|compute capability"
    r"|no kernel image|\bsm_?\d{2,3}|Blackwell|Could not run '"
    r"|_scaled_mm|scaling configuration",
    re.IGNORECASE,
)


class Check(enum.Enum):
    OWN = enum.auto()
    OWN_AND_MEAN_ERROR = enum.auto()
    STRICT = enum.auto()


@dataclasses.dataclass(frozen=True)
class Treatment:
    """Of a case: how it is checked, and what is done to the problem's own data."""

    check: Check
    variation: Variation | None = None
    shuffles: bool = False


def with_real_gains(name: str, value: Any) -> Any:
    """For a model's weights that are packed into one tensor, where an entry could leave out the norms' ones."""
    is_list = isinstance(value, torch.Tensor) and value.dim() == 1 and value.dtype in (torch.float32, torch.float64)
    if not is_list or not PARAMETERS.search(name.lower()) or torch.equal(value, value.round()):
        return value
    return torch.where(value == 1, torch.empty_like(value).uniform_(0.5, 1), value)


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


class FunctionProblem(ProblemWithOwnCheck):
    has_floor = True
    has_estimated_floor = True  # an entry may skip an idle expert's weights, or convolve by FFT
    entries_may_fill_outputs = True
    keeps_own_check = True  # under the strict rules too, unless a fixed answer passes it
    signature: Signature

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.refuses_fixed_answers = True
        self._usual = Treatment(Check.OWN if settings.native or self.keeps_own_check else Check.STRICT)
        self._treatments: dict[str, Treatment] = {}  # by case
        self._constants: dict[str, Constants] = {}  # by case
        self._first_draws: dict[str, tuple[int, list[Any]]] = {}  # by case: the seed, and the shapes that it gave

    @abc.abstractmethod
    def draw(self, case: Case) -> Inputs:
        """The problem's own inputs, from generators that have been seeded."""

    @abc.abstractmethod
    def answer(self, inputs: Inputs) -> Any:
        """As the problem's reference gives it."""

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

    def _treatment(self, case: Case) -> Treatment:
        return self._treatments.get(case.label, self._usual)

    def is_defined_everywhere(self, call: Call) -> bool:
        return self._treatment(call.case).variation is None

    def _seeded_inputs(self, case: Case, seed: int) -> Inputs:
        seeding.seed_everything(seed, self.device)
        with seeding.overruling_own_seeds(seed, self.device):
            inputs = self.draw(case)
        inputs = nested.mapped(inputs, lambda tensor: tensor.detach().to(self.device).contiguous())
        if self.settings.native or not self.is_ranked(case):
            return inputs
        inputs = {name: with_real_gains(name, value) for name, value in inputs.items()}
        if case.label not in self._constants:  # this is the call that plans the case, whose seed is fixed
            names = [name for name, value in inputs.items() for _ in nested.tensors_of(value)]
            self._constants[case.label] = find_constants(self, case, inputs, names)
        return dict(with_drawn(self._constants[case.label], inputs, seed))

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
        inputs, treatment = self._own_inputs(case, seed), self._treatment(case)
        if treatment.shuffles:
            seeding.seed_torch(seed ^ 1, self.device)
            return nested.mapped(inputs, shuffled)
        return treatment.variation.apply(inputs, "given", seed ^ 1) if treatment.variation else inputs

    def run_reference(self, inputs: Any) -> Any:
        with contextlib.nullcontext() if self.allows_tf32 else full_precision():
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

    def untouched(self, call: Call) -> reading.Untouched:
        return reading.untouched(self.inputs_to_run(call), self.run_reference)

    def check(self, call: Call, output: Any) -> Finding:
        if isinstance(output, dict):  # one with the outputs' names has become a tuple
            names = ", ".join(self.signature.outputs)
            return Finding(f"it returned {nested.kind_of(output)}, and the outputs are {names}")
        treatment = self._treatment(call.case)
        if treatment.check is not Check.STRICT:
            return self.check_by_own_tolerance(call, output, treatment.check is Check.OWN_AND_MEAN_ERROR)
        finding = super().check(call, output)
        own_tolerance_applies = treatment == self._usual and self.settings.precision == "f32"
        return self.with_opinion_of_own_check(call, output, finding) if own_tolerance_applies else finding

    def plainly_fails(self, call: Call, answer: Any) -> bool:
        if self._treatment(call.case).check is Check.OWN:  # which may pass any mean error
            return False
        error = mean_error(nested.tensors_of(answer), nested.tensors_of(self.reference(call)))
        return error > NEAR_MISS * LARGEST_MEAN_ERROR

    def cases_to_make_checkable(self, ranked: list[Case]) -> list[Case]:
        """An absolute tolerance that is sound at one size may pass anything at another."""
        return ranked

    def _treatments_to_try(self, case: Case) -> Iterator[Treatment]:
        """Other data comes last, since it may break what a statement promises."""
        yield self._usual
        if self.settings.native:
            yield Treatment(Check.OWN_AND_MEAN_ERROR)
        if self._usual.check is not Check.STRICT:
            yield Treatment(Check.STRICT)
        with self.own_code():
            survey = Survey(
                lambda seed: self._own_inputs(case, seed),
                lambda inputs: self.reference(Call(case, 0, 0, inputs)),
                self.settings.tolerance["relative"],
            )
        for variation in survey.variations(highest=256) if survey.can_vary else ():
            yield Treatment(Check.STRICT, variation)
        yield Treatment(self._usual.check, shuffles=True)
        for variation in survey.last_resorts():
            yield Treatment(Check.STRICT, variation)

    def make_checkable(self, case: Case) -> None:
        if not self.is_ranked(case):
            return None
        refusals = []
        for treatment in self._treatments_to_try(case):
            self._treatments[case.label] = treatment
            try:
                return super().make_checkable(case)
            except Undecidable as refusal:
                refusals.append(refusal.with_traceback(None))  # which would keep the call's memory
            except Mistake:
                if treatment.variation is None and not treatment.shuffles:  # the reference may refuse other data
                    raise
        del self._treatments[case.label]
        raise refusals[0]
