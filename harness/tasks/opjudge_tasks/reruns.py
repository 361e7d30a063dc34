"""Runs a call's reference again: in higher precision, rounding in every step, or with other choices."""

from __future__ import annotations

import abc
import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import torch

from opjudge_tasks import angles, integers, nested, seeding, sensitivity, signs, ties
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.distance import Distance, distance, numbers_of, relative_errors
from opjudge_tasks.layout import copy_of
from opjudge_tasks.problem import Call, Problem, Settings
from opjudge_tasks.rounding import (
    DOUBLES,
    FULL,
    DoublesForFloats,
    DoublesWatch,
    Rounding,
    RoundingSteps,
    allowed_rounding,
    are_doubles,
    is_byte_float,
)
from opjudge_tasks.torch_settings import full_precision

MOST_TIED = 0.6  # of an output's rows, for the others to be compared by themselves
Results = list[torch.Tensor]  # the outputs, and then the inputs that the reference has written to
Change = Callable[[torch.Tensor], torch.Tensor]


def widening(types: set[torch.dtype]) -> Change:
    """Takes 16 bits to 32 where a problem has such types, and otherwise 32 to 64. It always copies."""
    wider = {torch.float16: torch.float32, torch.bfloat16: torch.float32}
    if not types & wider.keys():
        wider = {torch.float32: torch.float64, torch.complex64: torch.complex128}
    return lambda tensor: copy_of(tensor, wider.get(tensor.dtype))


class RerunProblem(Problem):
    """One whose reference can be run again as it was before a call."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._choices: list[torch.Tensor] = []  # the indices in the output that is being checked, if they differ
        self._reruns: dict[Any, Results | None] = {}  # of the call that is being checked
        self._may_select = not settings.is_of_first_release  # until a run has shown that the reference does not
        self._may_decompose = not settings.is_of_first_release  # the same
        self._may_have_sines = True  # the same
        self._linalg_watch: sensitivity.LinalgWatch | None = None  # once it has seen a run
        self._doubles_watch: DoublesWatch | None = None  # the same

    @abc.abstractmethod
    def reference_before(self, call: Call, widen: Change | None) -> Callable[[Any], Any]:
        """The reference as it was before that call, with its weights widened so. Running it changes no state."""

    def types_of_weights(self) -> set[torch.dtype]:
        return set()

    def types_in(self, inputs: Any) -> set[torch.dtype]:
        return {tensor.dtype for tensor in nested.tensors_of(inputs)} | self.types_of_weights()

    def rounding(self, call: Call, precision: str = "") -> Rounding:
        if self.settings.is_of_first_release:
            return Rounding()
        return allowed_rounding(
            self.types_in(call.inputs), precision or self.settings.precision, is_gpu(self.device)
        )

    def demands_doubles(self, call: Call, result: torch.dtype) -> bool:
        """Whether a result of that type must be more exact than arithmetic in f32 makes it."""
        is_as_usual = self.settings.has_default_tolerance and self.settings.precision == "f32"
        if not (is_as_usual and result in DOUBLES and are_doubles(self.types_in(call.inputs))):
            return False
        if self._doubles_watch is None:
            self._doubles_watch = DoublesWatch()
            self._rerun(call, False, self._doubles_watch)
        return self._doubles_watch.has_only_doubles

    def nudge(self, call: Call, result: torch.dtype) -> float:
        """The share of an input by which rounding may as well have changed it."""
        if self.demands_doubles(call, result):
            return sensitivity.LEAST_NUDGE_OF_DOUBLES
        return max(self.rounding(call).epsilon / 2, sensitivity.LEAST_NUDGE)

    def _rerun(self, call: Call, widen: bool, *modes: Any, change: Change | None = None) -> Results | None:
        """In the types of the reference's results. None if the reference does not run that way."""
        like = self.results(call)
        vectors = self._vectors_of_reference(call)
        widen_tensor = widening(self.types_in(call.inputs)) if widen else None
        with contextlib.suppress(Exception), contextlib.ExitStack() as stack:
            inputs = nested.mapped(call.inputs, widen_tensor) if widen_tensor else self.inputs_to_run(call)
            inputs = nested.mapped(inputs, change) if change else inputs
            tensors = nested.tensors_of(inputs)
            run = self.reference_before(call, widen_tensor)
            if self._choices:
                stack.enter_context(ties.SteeredSelections(self._choices, tensors, self._width_of_a_tie(call)))
            if vectors:
                stack.enter_context(signs.ChosenSigns(vectors))
            for mode in modes:
                stack.enter_context(mode)
            seeding.seed_torch(call.public_seed, self.device)
            results = nested.tensors_of(run(inputs))
            stack.close()
            results += [tensors[index] for index in call.written_inputs]
            del inputs, tensors  # their memory is needed
            return [one.to(other.dtype).reshape(other.shape) for one, other in zip(results, like, strict=True)]
        return None

    def _vectors_of_reference(self, call: Call) -> list[torch.Tensor]:
        """Those of its decompositions, whose signs every other run must keep."""
        if self._may_decompose and "vectors" not in call.memory:
            call.memory["vectors"] = []
            self._rerun(call, False, signs.ChosenSigns(call.memory["vectors"]))
            self._may_decompose = bool(call.memory["vectors"])
        vectors: list[torch.Tensor] = call.memory.get("vectors", [])
        return vectors

    def _uses_linalg(self, call: Call) -> bool:
        if self._linalg_watch is None:
            self._linalg_watch = sensitivity.LinalgWatch()
            self._rerun(call, False, self._linalg_watch)
        return self._linalg_watch.has_seen_linalg

    def _answers_to_other_signs(self, call: Call) -> Iterator[Results]:
        vectors = self._vectors_of_reference(call)
        for bit in range(signs.count_vectors(vectors).bit_length()):
            yield self._rerun(call, False, signs.ChosenSigns(vectors, 1 << bit)) or self.results(call)

    def _width_of_a_tie(self, call: Call) -> float:
        return max(self.settings.tolerance["relative"], 2 * self.rounding(call).epsilon)

    def _apart_from_ties(self, call: Call, index: int, result: torch.Tensor) -> torch.Tensor:
        """With the truth in the rows that turn on a choice which the output does not show. An entry cannot be
        held to those, and the reference's error there must not widen the bounds of the others."""
        if self._choices or not self._may_select or result.dim() == 0 or is_byte_float(result.dtype):
            return result
        if "runners-up" not in call.memory:
            mode = ties.RunnersUp(self._width_of_a_tie(call))
            call.memory["runners-up"] = self._rerun(call, False, mode)
            self._may_select = mode.has_selected
        if not self._may_select or call.memory["runners-up"] is None:
            return result
        reference = self.results(call)[index]
        changes = relative_errors(call.memory["runners-up"][index], reference)
        is_tied = changes > 1.25 * self._width_of_a_tie(call)  # and so by more than the selected value has
        is_tied = is_tied.any(-1, keepdim=True) if result.dim() > 1 else is_tied
        if is_tied.float().mean() > MOST_TIED:
            return result
        return torch.where(is_tied & result.float().isfinite(), self.truth(call)[index].to(result.dtype), result)

    def _answers_to_other_tie_orders(self, call: Call) -> Iterator[Results]:
        """Also in higher precision, where a cumulative sum may pass a threshold at another key."""
        widenings = (False, True) if self._is_16_bit(call) else (False,)
        for widen, number in itertools.product(widenings, range(ties.TIE_ORDERS)):
            mode = ties.TieOrder(number)
            answers = self._rerun(call, widen, mode)
            if not answers or not mode.has_sorted:
                return
            yield answers

    def _memory(self, call: Call) -> dict[Any, Any]:
        """What follows an entry's choices holds for that output alone."""
        return self._reruns if self._choices else call.memory

    def _widest(self, call: Call) -> Results | None:
        if self._is_16_bit(call) or self.settings.is_of_first_release:
            return self._rerun(call, widen=True)
        return self._rerun(call, True, DoublesForFloats()) or self._rerun(call, widen=True)

    def truth(self, call: Call) -> Results:
        """Some references cannot be widened: they read a number's bits, draw numbers that depend on their type,
        or would not fit the device. Then the truth is the reference without TF32."""
        memory = self._memory(call)
        if "truth" not in memory:
            with full_precision():
                widest = None if self.draws_numbers else self._widest(call)
                memory["truth"] = widest or self._rerun(call, widen=False) or self.results(call)
            if is_gpu(self.device) and torch.cuda.memory_reserved() > 1 << 30:
                torch.cuda.empty_cache()  # the entry may need that memory
        truth: Results = memory["truth"]
        return truth

    def _is_16_bit(self, call: Call) -> bool:
        return bool(self.types_in(call.inputs) & {torch.float16, torch.bfloat16}) and not self.draws_numbers

    def _with_exact_angles(self, call: Call) -> list[angles.GivenSines]:
        """The modes of a run, which are none for most references."""
        if self._may_have_sines and "sines" not in call.memory:
            mode = angles.SinesOfPositions()
            self._rerun(call, self._is_16_bit(call), mode)
            call.memory["sines"] = mode.sines
            self._may_have_sines = bool(mode.sines)
        return [angles.GivenSines(call.memory["sines"])] if self._may_have_sines else []

    def _error_of_rounding(self, call: Call, index: int, rounding: Rounding, size: float) -> Distance | None:
        """None where that rounding changes nothing of this reference."""
        memory = self._memory(call)
        if rounding not in memory and not self.settings.is_of_first_release:
            mode = RoundingSteps(rounding)
            with full_precision():
                results = self._rerun(call, self._is_16_bit(call), *self._with_exact_angles(call), mode)
            has_changed = rounding.steps < FULL or mode.has_rounded_an_operand or mode.has_quantized
            memory[rounding] = results if has_changed else None
        if memory.get(rounding) is None:
            return None
        error = distance(
            self._apart_from_ties(call, index, memory[rounding][index]), self.truth(call)[index], size, True
        )
        return error if math.isfinite(sum(error)) else Distance(0, 0)

    def _answers_to_other_roundings(self, call: Call, index: int) -> Iterator[torch.Tensor]:
        for sign in (1, -1) if self.settings.is_strict else ():
            mode = integers.LeaningRound(sign * sensitivity.LEAST_NUDGE)
            results = self._rerun(call, False, mode)
            if not results or not mode.has_rounded:
                return
            yield numbers_of(results[index])

    def _answers_to_nudged_inputs(self, call: Call, index: int) -> Iterator[torch.Tensor]:
        yield numbers_of(self.truth(call)[index])
        step = self.nudge(call, self.results(call)[index].dtype)
        for seed in range(0 if self.settings.is_of_first_release else integers.NUDGED_PAIRS):
            for signed_step in (step, -step):
                generator = torch.Generator(self.device).manual_seed(seed)
                nudge = functools.partial(sensitivity.nudged, step=signed_step, generator=generator)
                if results := self._rerun(call, self._is_16_bit(call), change=nudge):
                    yield numbers_of(results[index])
