"""A problem that a definition and its workloads make up: what SOL-ExecBench and FlashInfer-Bench have in common."""

from __future__ import annotations

import abc
import contextlib
import importlib
import os
from pathlib import Path
from typing import Any

import torch

from opjudge_tasks import loading
from opjudge_tasks.calling import Declared, Signature, gathers_outputs, in_order_of, takes
from opjudge_tasks.definition import Definition, Operand, Tolerance, Workload
from opjudge_tasks.description import BadInput, Description, ListedCase, digest_of_files
from opjudge_tasks.distance import numbers_of
from opjudge_tasks.function_problem import FunctionProblem, Inputs
from opjudge_tasks.json_file import Node
from opjudge_tasks.own_check import first_outside
from opjudge_tasks.problem import TOLERANCE, Binding, Call, CannotRunHere, Case, Mistake, Settings, Undecidable
from opjudge_tasks.variation import Variation, domain_of

DEFINITION = "opjudge_definition.json"  # its name beside an entry
MOST_KEPT_DATA = 64 << 20  # bytes of one problem's safetensors files that a results folder gets a copy of
LEAST_FACTOR = 0.7  # of a tensor, and again of each of its rows
FP4_STEPS = (0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5.0)  # halfway between the magnitudes of e2m1


def dtype_of(operand: Operand) -> torch.dtype:
    return getattr(torch, "float4_e2m1fn_x2" if operand.dtype.startswith("float4") else operand.dtype)


def random_tensor(operand: Operand, shape: list[int], device: str) -> torch.Tensor:
    dtype = dtype_of(operand)
    if not dtype.is_floating_point:
        low, high = {"bool": (0, 2), "int8": (-128, 128), "uint8": (0, 256)}.get(operand.dtype, (-1024, 1024))
        return torch.randint(low, high, shape, dtype=dtype, device=device)
    if dtype.itemsize > 1:
        return torch.randn(shape, dtype=dtype, device=device)
    normal = torch.randn(shape, device=device)
    if operand.dtype.startswith("float8"):
        return normal.clamp_(-2, 2).to(dtype)
    codes = torch.bucketize(normal.abs(), torch.tensor(FP4_STEPS, device=device)) + 8 * (normal < 0)
    return (codes[..., 0::2] + 16 * codes[..., 1::2]).to(torch.uint8).view(dtype)


def with_uneven_rows(normal: torch.Tensor) -> torch.Tensor:
    """Every long row of normal numbers has nearly the same variance, for which an entry could put a constant."""
    factors = torch.empty(*normal.shape[:-1], 1, device=normal.device).uniform_(LEAST_FACTOR, 1)
    return normal.mul_(factors.mul_(float(torch.empty(()).uniform_(LEAST_FACTOR, 1))))


def data_file(stored: Node, workloads: Path) -> Path | None:
    """A relative path may start at any folder above the workloads, or end inside $FLASHINFER_TRACE_DIR."""
    path = Path(stored["path"].text())
    places = [folder / path for folder in workloads.parents]
    if trace := os.environ.get("FLASHINFER_TRACE_DIR"):
        places += [Path(trace, *path.parts[start:]) for start in range(len(path.parts))]
    return next((Path(os.path.abspath(place)) for place in places if os.path.isfile(place)), None)


def statement_of(definition: Definition) -> str:
    def line(name: str, operand: Operand) -> str:
        shape = "scalar" if operand.axes is None else f"[{', '.join(operand.axes)}]"
        return f"  {name}: {operand.dtype} {shape}  {operand.description}".rstrip()

    axes = definition.axes
    fixed = axes.constants | {name: node.text() for name, (node, _) in axes.expressions.items()}
    parts = [
        definition.description,
        "\n".join(["Axes:", *(f"  {name} = {fixed.get(name, 'set by the case')}" for name in axes.names)]),
        "\n".join(["Inputs:", *(line(*item) for item in definition.inputs.items())]),
        "\n".join(["Outputs:", *(line(*item) for item in definition.outputs.items())]),
        f"Reference:\n{definition.reference}",
    ]
    return "\n\n".join(filter(None, parts))


def listed_case(number: int, workload: Workload, variable: list[str]) -> ListedCase:
    """Two workloads may have the same sizes."""
    sizes = {name.lower(): str(workload.sizes[name]) for name in variable if name.isidentifier()}
    return ListedCase(
        [("workload", str(number)), *(item for item in sizes.items() if item[0] not in ("workload", "dataset"))]
    )


def describe(benchmark: str, path: Path, file: Path, workloads_file: Path | None) -> Description:
    """`path` is where the problem is found again, and `file` is its definition."""
    definition = Definition(file)
    workloads = definition.workloads(workloads_file) if workloads_file else []
    inputs, outputs = ", ".join(definition.inputs), ", ".join(definition.outputs)
    description = Description(
        name=definition.name,
        path=path,
        folder=file.parent,
        main=file,
        modules={DEFINITION: file} | ({"opjudge_workloads.jsonl": workloads_file} if workloads_file else {}),
        summary=f"{benchmark}'s {definition.name}",
        statement=statement_of(definition),
        interface=f"def run({inputs}): ...  # returns {outputs}\ndef run({inputs}, {outputs}): ...  # fills them",
        variants=["default"],
        ranked=[listed_case(i + 1, one, definition.axes.variable) for i, one in enumerate(workloads)]
        or [ListedCase([])],
        tolerance=TOLERANCE,
        languages=["python", "json"],
        has_fixed_cases=True,
        has_floor=True,
        details={"workloads": workloads_file},
    )
    if workloads_file is None:
        description.obstacle = "The definition has no workloads."
        return description
    stored = {one["path"].text(): one for workload in workloads for one in workload.stored.values()}
    found = {name: data_file(one, workloads_file) for name, one in stored.items()}
    files = sorted({one for one in found.values() if one})
    description.data_digest = digest_of_files([one for one in found.values() if one])
    if missing := [name for name, one in found.items() if one is None]:
        description.obstacle = f"The problem's data file {missing[0]} is missing."
    elif sum(one.stat().st_size for one in files) <= MOST_KEPT_DATA:
        description.other_files = files
    if definition.op_type == "sampling":
        description.obstacle = "The problem's answers are random samples, so that no single call can be checked."
    return description


def signature_of(definition: Definition) -> Signature:
    return Signature([*definition.inputs, *range(len(definition.outputs))], list(definition.outputs))


class DefinedProblem(FunctionProblem):
    keeps_own_check = False  # which may let a share of the elements be anything

    @staticmethod
    def entry_name(operator: str) -> str:
        return "run"

    @staticmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        signature = Signature(**notes)
        inputs = [name for name in signature.arguments if isinstance(name, str)]
        function = defined.function if isinstance(defined, Declared) else defined
        can_fill, can_return = takes(function, len(signature.arguments)), takes(function, len(inputs))
        seems_to_fill = can_fill and (not can_return or gathers_outputs(function))
        fills = defined.fills_outputs if isinstance(defined, Declared) else seems_to_fill
        if fills and can_return and not can_fill:
            raise TypeError(
                'the function takes no outputs to fill, so set "destination_passing_style": false in "spec"'
            )
        if not fills and can_fill and not can_return:
            raise TypeError(
                'the function takes outputs to fill, so set "destination_passing_style": true in "spec"'
            )
        if fills:
            return signature.filling(in_order_of([*inputs, *signature.outputs], function))
        return signature.returning(in_order_of(inputs, function), inputs, device)

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        definition = Definition(Path(DEFINITION))
        module = loading.load_text(definition.reference, os.path.abspath(DEFINITION), device)
        names = list(definition.inputs)
        return signature_of(definition).returning(in_order_of(names, module.run), names, device)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._workloads_file = Path(settings.details["workloads"])
        try:
            self.definition = Definition(Path(settings.main))
            self._workloads = self.definition.workloads(self._workloads_file)
        except (BadInput, OSError) as mistake:  # it has changed since it was listed
            raise Mistake(str(mistake)) from None
        self.signature = signature_of(self.definition)
        file = f"{settings.main}:reference"
        self.own_files.add(file)
        with self.own_code():
            self._module = loading.load_text(self.definition.reference, file, self.device)

    def random_input(self, name: str, operand: Operand, shape: list[int]) -> torch.Tensor:
        tensor = random_tensor(operand, shape, self.device)
        is_normal = tensor.is_floating_point() and tensor.dtype.itemsize > 1 and tensor.dim() > 0
        return with_uneven_rows(tensor) if is_normal and not self.settings.native else tensor

    def tolerance_of(self, workload: Workload) -> Tolerance:
        return workload.tolerance

    @abc.abstractmethod
    def allowed_error(self, tolerance: Tolerance, expected: torch.Tensor) -> torch.Tensor: ...

    def _workload(self, case: Case) -> Workload:
        return self._workloads[int(case.parameters["workload"]) - 1]

    def least_memory(self, case: Case) -> int:
        """Each is held three times. A host that runs out kills the referee."""
        operands = [*self.definition.inputs.values(), *self.definition.outputs.values()]
        return min(3 * sum(operand.size(self._workload(case).sizes) for operand in operands), 2**60)

    def _stored_input(self, stored: Node, operand: Operand, shape: list[int]) -> torch.Tensor:
        file, key = data_file(stored, self._workloads_file), stored["tensor_key"].text()
        if file is None:
            raise CannotRunHere(f"The problem's data file {stored['path'].text()} is missing.")
        try:
            safetensors = importlib.import_module("safetensors")
        except ImportError:
            raise CannotRunHere(
                "Its inputs are read by the package safetensors, which this Python lacks."
            ) from None
        try:
            with safetensors.safe_open(file, framework="pt") as tensors:
                tensor = tensors.get_tensor(key).clone()
        except safetensors.SafetensorError as error:
            with contextlib.suppress(OSError), file.open("rb") as head:
                if head.read(23) == b"version https://git-lfs":
                    raise CannotRunHere(
                        f"The problem's data file {file} has not been fetched from Git LFS."
                    ) from None
            raise Mistake(str(stored.mistake(f"cannot be read from {file}: {error}"))) from None
        if list(tensor.shape) != shape or tensor.dtype != dtype_of(operand):
            found = f"{tensor.dtype} {list(tensor.shape)}"
            raise Mistake(str(stored.mistake(f"is {found} in {file} but should be {operand.dtype} {shape}")))
        return tensor

    def _new_data_like(self, stored: torch.Tensor) -> torch.Tensor:
        """A file gives the same data in every call, so an entry could keep what it has computed from that."""
        if self.settings.native:
            return stored
        seed = int(torch.randint(1 << 62, ()))
        return Variation((domain_of(stored),), height=1).apply(stored, "given", seed)

    def _custom_inputs(self, case: Case) -> Inputs:
        workload, maker = self._workload(case), self.definition.maker
        made = getattr(self._module, maker)(workload.sizes | workload.scalars, torch.device(self.device))
        if missing := [name for name in workload.custom if not isinstance(made, dict) or name not in made]:
            raise Mistake(f"{self.settings.main}: 'reference': {maker} returns no dict with '{missing[0]}'")
        for name in workload.custom:
            if isinstance(made[name], torch.Tensor) and self.definition.inputs[name].axes:
                self._require_as_declared(f"inputs.{name}", self.definition.inputs[name], made[name], maker, case)
        return {name: made[name] for name in workload.custom}

    def _require_as_declared(
        self, key: str, operand: Operand, tensor: torch.Tensor, maker: str, case: Case
    ) -> None:
        """An entry goes by what the definition says."""
        if dtype_of(operand).itemsize == 1:  # a byte may hold two elements, and they often come as plain bytes
            return
        shape = operand.shape(self._workload(case).sizes)
        if list(tensor.shape) != shape:
            cause = f"is {shape} at {case.label}, and {maker} returns {list(tensor.shape)}"
            raise Mistake(f"{self.settings.main}: '{key}.shape' {cause}")
        if tensor.dtype != dtype_of(operand) and shape:  # a Python number has no type of its own
            cause = f"is {operand.dtype}, and {maker} returns {tensor.dtype}"
            raise Mistake(f"{self.settings.main}: '{key}.dtype' {cause}")

    def draw(self, case: Case) -> Inputs:
        workload = self._workload(case)
        inputs = workload.scalars | (self._custom_inputs(case) if workload.custom else {})
        for name, operand in self.definition.inputs.items():
            if name in inputs:
                continue
            shape = operand.shape(workload.sizes)
            if name in workload.stored:
                tensor = self._new_data_like(self._stored_input(workload.stored[name], operand, shape))
            else:
                tensor = self.random_input(name, operand, shape)
            inputs[name] = tensor.item() if operand.axes is None else tensor
        return {name: inputs[name] for name in self.definition.inputs}

    def answer(self, inputs: Inputs) -> Any:
        return in_order_of(list(inputs), self._module.run)(*inputs.values())

    def reference(self, call: Call) -> Any:
        result = super().reference(call)
        tensors = result if isinstance(result, tuple) else (result,)
        for (name, operand), tensor in zip(self.definition.outputs.items(), tensors, strict=True):
            self._require_as_declared(f"outputs.{name}", operand, tensor, "the reference", call.case)
        return result

    def own_check(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        tolerance = self.tolerance_of(self._workload(call.case))
        triples = zip(self.signature.outputs, map(numbers_of, actual), map(numbers_of, expected), strict=True)
        return next(filter(None, (self._mistake(*triple, tolerance) for triple in triples)), "")

    def _mistake(self, name: str, actual: torch.Tensor, expected: torch.Tensor, tolerance: Tolerance) -> str:
        def within(bound: Any) -> Any:
            def is_near(ours: torch.Tensor, theirs: torch.Tensor) -> torch.Tensor:
                near = ((ours - theirs).abs() <= bound(theirs)) & ours.isfinite() & theirs.isfinite()
                return near | (ours.isneginf() & theirs.isneginf()) if tolerance.allow_negative_inf else near

            return is_near

        never_right = within(lambda theirs: tolerance.max_error_cap)
        if clause := first_outside(name, actual, expected, never_right)[1]:
            if first_outside(name, expected, expected, never_right)[0]:
                raise Undecidable(f"the reference's {name} is not finite, which the problem's own check refuses")
            return clause
        if not actual.float().any() and expected.float().any():
            return f"{name} is all zeros"
        count, clause = first_outside(
            name, actual, expected, within(lambda theirs: self.allowed_error(tolerance, theirs))
        )
        if count == 0 or 1 - count / actual.numel() >= tolerance.required_matched_ratio:
            return ""
        limits = f"max_atol {tolerance.max_atol:g} and max_rtol {tolerance.max_rtol:g}"
        return f"{clause}; {count} of {actual.numel()} elements are beyond {limits}"
