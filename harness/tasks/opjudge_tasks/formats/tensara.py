"""A problem of Tensara's: a folder with a def.py, whose class has the cases, the reference and the check."""

from __future__ import annotations

import os
import re
import textwrap
import types
import zlib
from pathlib import Path
from typing import Any

import torch

from opjudge_tasks import loading, nested
from opjudge_tasks.calling import POINTER, Signature
from opjudge_tasks.description import BadInput, Description, ListedCase, problem_folders, read_source
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.function_problem import FunctionProblem, Inputs
from opjudge_tasks.problem import TOLERANCE, Binding, Call, CannotRunHere, Case, Settings
from opjudge_tasks.rehearsal import rehearse

TYPES = {  # PyTorch's name, and that of ctypes if a scalar can have the type
    "float": ("float32", "c_float"),
    "double": ("float64", "c_double"),
    "float16": ("float16", ""),
    "bfloat16": ("bfloat16", ""),
    "float8": ("float8_e4m3fn", ""),
    "float4": ("float4_e2m1fn_x2", ""),
    "bool": ("bool", "c_bool"),
    "int": ("int32", "c_int"),
    "size_t": ("int64", "c_size_t"),
    **{
        f"{sign}int{bits}_t": (f"{sign}int{bits}", f"c_{sign}int{bits}")
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    },
}
C_NAMES = {"float16": "half", "bfloat16": "__nv_bfloat16", "float8": "uint8_t", "float4": "uint8_t"}
METHODS = ("generate_test_cases", "reference_solution", "verify_result", "get_extra_params")
MOST_CASES = 1000
Parameters = list[dict[str, Any]]


def load_problem(file: str, device: str, others: loading.Provider = lambda name: None) -> Any:
    class Problem:
        """What Tensara's judge provides, as far as problems use it."""

        parameters: Parameters

        def __init__(self, name: str = "", time_limit: float = 0) -> None:
            self.name, self.time_limit = name, time_limit

        def param_dtype(self, key: int | str) -> Any:
            named = {one["name"]: one for one in self.parameters}
            parameter = self.parameters[key] if isinstance(key, int) else named[key]
            package = others("torch")
            return getattr(__import__("torch") if package is None else package, TYPES[parameter["type"]][0])

        @staticmethod
        def get_seed(text: str) -> int:
            return zlib.crc32(text.encode())

        def get_extra_params(self, case: Any) -> list[Any]:
            return []

    provided = types.SimpleNamespace(Problem=Problem)
    module = loading.load_text(
        read_source(Path(file)), file, device, lambda name: provided if name == "problem" else others(name)
    )
    kinds = [one for one in vars(module).values() if isinstance(one, type) and Problem in one.__mro__[1:]]
    if not kinds:
        raise BadInput(f"{file}:1: it defines no subclass of Problem")
    return kinds[-1]()


def is_output(parameter: dict[str, Any]) -> bool:
    return bool(parameter.get("pointer")) and not parameter.get("const")


def checked_parameters(problem: Any, file: Path) -> Parameters:
    parameters = getattr(problem, "parameters", None)
    if not isinstance(parameters, list | tuple) or not all(isinstance(one, dict) for one in parameters):
        raise BadInput(f"{file}:1: 'parameters' must be a list of dicts")
    names = [one.get("name") for one in parameters]
    for index, one in enumerate(parameters):
        if not isinstance(names[index], str) or names[index] in names[:index]:
            raise BadInput(f"{file}:1: 'parameters[{index}]' needs a 'name' of its own")
        known = [name for name, (_, scalar) in TYPES.items() if scalar or one.get("pointer")]
        if one.get("type") not in known:
            cause = f"has the 'type' {one.get('type')!r}; the choices are {', '.join(known)}"
            raise BadInput(f"{file}:1: 'parameters[{index}]' {cause}")
    if not any(map(is_output, parameters)):
        raise BadInput(f"{file}:1: 'parameters' has no output, which is a pointer that is not const")
    return list(parameters)


def signature_of(parameters: Parameters) -> Signature:
    outputs = [one["name"] for one in parameters if is_output(one)]
    return Signature(
        [outputs.index(one["name"]) if is_output(one) else one["name"] for one in parameters],
        outputs,
        [POINTER if one.get("pointer") else TYPES[one["type"]][1] for one in parameters],
    )


def inputs_of_reference(signature: Signature) -> list[str]:
    """Those before the outputs. The others are sizes for the entry."""
    return [str(name) for name in signature.arguments[: signature.arguments.index(0)]]


def interface_of(parameters: Parameters) -> str:
    def declared(one: dict[str, Any]) -> str:
        const = "const " if one.get("const") else ""
        return f"{const}{C_NAMES.get(one['type'], one['type'])}{'*' if one.get('pointer') else ''} {one['name']}"

    names, outputs = ", ".join(one["name"] for one in parameters), ", ".join(signature_of(parameters).outputs)
    in_c = ", ".join(map(declared, parameters))
    return f'extern "C" void solution({in_c});\ndef solution({names}): ...  # fills {outputs}'


def describe(folder: Path) -> Description:
    file, page = folder / "def.py", folder / "problem.md"
    description = Description(
        name=folder.name,
        path=folder,
        folder=folder,
        main=file,
        modules={loading.FILE: file},
        other_files=[page] if page.is_file() else [],
        summary=f"Tensara's {folder.name}",
        statement=re.sub(r"\A---\n.*?\n---\n", "", read_source(page), flags=re.DOTALL) if page.is_file() else "",
        interface="",
        variants=["default"],
        ranked=[ListedCase([])],
        tolerance=TOLERANCE,
        languages=["cpp", "python"],
        has_fixed_cases=True,
        has_floor=True,
    )

    def read(provide: loading.Provider) -> tuple[Parameters, list[str]]:
        problem = load_problem(str(file), "cpu", provide)
        if not hasattr(problem, "parameters") and hasattr(problem, "get_function_signature"):
            raise CannotRunHere("The problem has another interface: Tensara's earlier one, with no 'parameters'.")
        parameters = checked_parameters(problem, file)
        if missing := [name for name in METHODS if not callable(getattr(problem, name, None))]:
            raise BadInput(f"{file}:1: its class does not define {missing[0]}")
        cases = problem.generate_test_cases()
        if not isinstance(cases, list | tuple) or not 0 < len(cases) <= MOST_CASES:
            raise ValueError(f"generate_test_cases must return a list of 1 to {MOST_CASES} cases")
        if not all(
            isinstance(case, dict) and "name" in case and callable(case.get("create_inputs")) for case in cases
        ):
            raise ValueError("each case of generate_test_cases needs a 'name' and a function 'create_inputs'")
        return parameters, [re.sub(r"[^\w.^]+", "_", str(case["name"]).lower()).strip("_")[:60] for case in cases]

    try:
        parameters, names = rehearse(file, read)
    except CannotRunHere as cause:
        description.obstacle = str(cause)
        return description
    description.interface = interface_of(parameters)
    description.ranked = [ListedCase([("test", str(i + 1)), ("name", name or "-")]) for i, name in enumerate(names)]
    return description


class TensaraProblem(FunctionProblem):
    hint = "a Tensara problem is a folder with a def.py"
    allows_tf32 = False

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        return [describe(folder) for folder in problem_folders("def.py", path)]

    @staticmethod
    def entry_name(operator: str) -> str:
        return "solution"

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        problem = load_problem(os.path.abspath(loading.FILE), device)
        signature = signature_of(problem.parameters)
        return signature.returning(problem.reference_solution, inputs_of_reference(signature), device)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        with self.own_code():
            self._problem = load_problem(settings.modules[loading.MODULE], self.device)
        self.signature = signature_of(self._problem.parameters)

    def _test(self, case: Case) -> dict[str, Any]:
        """Made anew each time, since some problems draw their data here."""
        test: dict[str, Any] = self._problem.generate_test_cases()[int(case.parameters["test"]) - 1]
        return test

    def draw(self, case: Case) -> Inputs:
        test = self._test(case)
        made = test["create_inputs"]()
        values = [*(made if isinstance(made, tuple | list) else [made]), *self._problem.get_extra_params(test)]
        parameters = [one for one in self._problem.parameters if not is_output(one)]
        if len(values) != len(parameters):
            due = ", ".join(one["name"] for one in parameters)
            cause = f"create_inputs and get_extra_params give {len(values)} values, and the inputs are {due}"
            raise self.mistake_in(test["create_inputs"], cause)
        return {one["name"]: self._as_declared(value, one) for one, value in zip(parameters, values, strict=True)}

    def _as_declared(self, value: Any, parameter: dict[str, Any]) -> Any:
        if not parameter.get("pointer"):
            return value.item() if hasattr(value, "item") else value
        if not isinstance(value, torch.Tensor):
            return torch.tensor(value, dtype=self._problem.param_dtype(parameter["name"]))
        if value.dtype == torch.float64 and parameter["type"] != "double":
            cause = f"'{parameter['name']}' holds doubles, and its 'type' is {parameter['type']}"
            raise self.mistake_in(self._problem.generate_test_cases, cause)
        return value

    def answer(self, inputs: Inputs) -> Any:
        solve = self._problem.reference_solution
        result = solve(*(inputs[name] for name in inputs_of_reference(self.signature)))
        outputs = filter(is_output, self._problem.parameters)
        for parameter, value in zip(outputs, result if isinstance(result, tuple) else (result,), strict=False):
            is_whole = isinstance(value, torch.Tensor) and not value.is_floating_point()
            if is_whole and parameter["type"] in ("float", "double"):
                cause = f"it returns {value.dtype} for '{parameter['name']}', whose 'type' is {parameter['type']}"
                raise self.mistake_in(solve, cause)
        return result

    def operations(self, case: Case) -> int:
        if not hasattr(self._problem, "get_flops"):
            return 0
        with self.own_code():
            count = self._problem.get_flops(self._test(case)) or 0
        if not isinstance(count, int | float) or not 0 <= count < 2**63:
            raise self.mistake_in(
                self._problem.get_flops, f"it must return a number of operations, and not {count!r}"
            )
        return int(count)

    def _refusal(self, actual: list[torch.Tensor], expected: list[torch.Tensor], device: str) -> str:
        pair = [one[0] if len(one) == 1 else tuple(one) for one in (expected, actual)]
        result = self._problem.verify_result(*nested.mapped(pair, lambda one: one.to(device, copy=True)))
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise self.mistake_in(self._problem.verify_result, "verify_result must return a flag and its details")
        is_right, details = result
        return "" if is_right else textwrap.shorten(str(details or "it gave no reason"), 300).rstrip(".")

    def own_check(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        reason = self._refusal_on_gpu(actual, expected) if is_gpu(self.device) else None
        if reason is None:
            reason = self._refusal_on_cpu(call, actual, expected)
        return reason and f"the problem's check says: {reason}"

    def _refusal_on_gpu(self, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str | None:
        """None if the check does not work there. It is written for the CPU, where it may take many seconds."""
        try:
            reason = self._refusal(actual, expected, self.device)
            return None if reason and self._refusal(expected, expected, self.device) else reason
        except Exception:
            return None

    def _refusal_on_cpu(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        try:
            reason = self._refusal(actual, expected, "cpu")
        except Exception as error:  # as when it describes a wrong answer that it did not expect
            reason = self.describe(error).rpartition("/")[2]
        if not reason:
            return ""
        with self.own_code():
            refusal = self._refusal(expected, expected, "cpu")
        if refusal:
            raise self.mistake_in(
                self._problem.verify_result, f"at {call.case.label} it refuses the reference: {refusal}"
            )
        return reason


FORMAT = TensaraProblem
