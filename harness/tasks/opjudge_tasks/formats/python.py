"""An organizer's operator: a reference.py with make_inputs and reference, and perhaps check and cost."""

from __future__ import annotations

import importlib
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from opjudge_tasks import nested
from opjudge_tasks.description import Description
from opjudge_tasks.problem import Binding, Call, Case, Finding, Settings
from opjudge_tasks.reruns import Change
from opjudge_tasks.strict import ComparedProblem

DTYPES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
    "u8": "uint8",
    "i8": "int8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
}


class OwnOperator(ComparedProblem):
    entries_return_outputs = False
    moves_buffers = False

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        return []  # its operator.yaml describes it, as that of an operator in C++ does

    @staticmethod
    def entry_name(operator: str) -> str:
        return operator

    @staticmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        return Binding(defined, lambda inputs, outputs: [*inputs.values(), *outputs], returns_outputs=False)

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        reference = importlib.import_module("reference").reference
        return Binding(lambda inputs: reference(**inputs), lambda inputs, outputs: [inputs])

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._module = self.load("reference", ["make_inputs", "reference"])
        self.has_floor = hasattr(self._module, "cost")

    def _attributes(self, case: Case) -> types.SimpleNamespace:
        variant = self.settings.variant
        dtype = getattr(torch, DTYPES.get(variant.partition("_")[0], "float32"))
        usual = {"dataset": case.dataset, "variant": variant, "dtype": dtype, "device": torch.device(self.device)}
        return types.SimpleNamespace(**{**usual, **case.parameters})

    def _named(self, function: Any, values: Any, kinds: Any, words: str) -> dict[str, Any]:
        """As dense, row-major tensors on the device, which is what a C++ entry expects."""
        if not isinstance(values, dict) or not any(isinstance(value, torch.Tensor) for value in values.values()):
            raise self.mistake_in(function, f"it must return a dict of {words}, and not a {type(values).__name__}")
        for name, value in values.items():
            if not isinstance(name, str) or not isinstance(value, kinds):
                raise self.mistake_in(function, f"it must return {words}, and {name!r} is a {type(value).__name__}")
        return dict(nested.mapped(values, lambda tensor: tensor.detach().to(self.device).contiguous()))

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        generator = torch.Generator(self.device).manual_seed(seed ^ 1)  # the global one has the seed itself
        inputs = self._module.make_inputs(self._attributes(case), generator)
        return self._named(
            self._module.make_inputs, inputs, torch.Tensor | int | float | str, "tensors and numbers"
        )

    def run_reference(self, inputs: Any) -> Any:
        try:
            outputs = self._module.reference(**inputs)
        except TypeError as error:
            if error.__traceback__ is not None and error.__traceback__.tb_next is None:
                raise self.mistake_in(
                    self._module.reference, f"{error}; make_inputs gives {list(inputs)}"
                ) from None
            raise
        return self._named(self._module.reference, outputs, torch.Tensor, "tensors")

    def reference_before(self, call: Call, widen: Change | None) -> Callable[[Any], Any]:
        return self.run_reference

    def reference(self, call: Call) -> Any:
        outputs = super().reference(call)
        if self.writes_inputs:
            raise self.mistake_in(self._module.reference, "it changes an input, which no submission may")
        return outputs

    def names(self, data: Any, kind: str) -> list[str]:
        return [name for name, value in data.items() if isinstance(value, torch.Tensor)]

    def operations(self, case: Case) -> int:
        if not self.has_floor:
            return 0
        with self.own_code():
            cost = self._module.cost(self._attributes(case))
        if not isinstance(cost, int | float) or not 0 <= cost < 2**63:
            raise self.mistake_in(self._module.cost, f"it must return a number of operations, and not {cost!r}")
        return int(cost)

    def check(self, call: Call, output: Any) -> Finding:
        if not hasattr(self._module, "check"):
            return super().check(call, output)
        reference = self.reference(call)
        if not isinstance(output, dict) or shapes_of(output) != shapes_of(reference):
            return Finding("its outputs do not have the reference's names, types and shapes")
        reason = self._own_check(call, output)
        if reason and (refusal := self._own_check(call, reference)):
            raise self.mistake_in(self._module.check, f"at {call.case.label} it refuses the reference: {refusal}")
        return Finding(reason)

    def _own_check(self, call: Call, outputs: dict[str, torch.Tensor]) -> str:
        expected = dict(zip(outputs, self.truth(call), strict=True))
        with self.own_code():
            reason = self._module.check(*nested.mapped([call.inputs, outputs, expected], torch.clone))
        if reason is not None and not isinstance(reason, str):
            raise self.mistake_in(self._module.check, f"it must return a reason or None, and not {reason!r}")
        return (reason or "").rstrip(".")


def shapes_of(outputs: dict[str, Any]) -> list[Any]:
    return [(name, getattr(one, "dtype", None), getattr(one, "shape", None)) for name, one in outputs.items()]


FORMAT = OwnOperator
