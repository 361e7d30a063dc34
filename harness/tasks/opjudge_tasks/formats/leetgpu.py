"""A problem of LeetGPU's: a folder with a challenge.py, whose class Challenge has the tests and the reference."""

from __future__ import annotations

import ctypes
import html
import os
import re
from pathlib import Path
from typing import Any

import torch

from opjudge_tasks import loading
from opjudge_tasks.calling import POINTER, Signature, in_order_of
from opjudge_tasks.description import BadInput, Description, ListedCase, problem_folders, read_source
from opjudge_tasks.function_problem import FunctionProblem, Inputs
from opjudge_tasks.own_check import first_outside
from opjudge_tasks.problem import TOLERANCE, Binding, Call, CannotRunHere, Case, Settings
from opjudge_tasks.rehearsal import rehearse

BASE = "core.challenge_base"
BASE_MODULE = "opjudge_challenge_base"  # its name beside an entry
RANKED = "performance"
MOST_TESTS = 1000
C_NAMES = {"ubyte": "uint8_t", "byte": "int8_t", "ushort": "uint16_t", "uint": "unsigned", "ulong": "size_t"}
Arguments = dict[str, tuple[Any, str]]  # a ctypes type and a direction, by name


def load_challenge(file: str, base: str, device: str, others: loading.Provider = lambda name: None) -> Any:
    """`base` is the path of the checkout's module with the base class, or empty."""

    def provide(name: str) -> Any:
        if name == BASE and base:
            return loading.load_text(read_source(Path(base)), base, device, others, BASE_MODULE)
        return None if name == BASE else others(name)

    module = loading.load_text(read_source(Path(file)), file, device, provide)
    if not hasattr(module, "Challenge"):
        raise BadInput(f"{file}:1: it defines no class Challenge")
    return module.Challenge(device=device)


def is_pointer(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, ctypes._Pointer | ctypes.c_void_p)


def is_for_c(kind: Any) -> bool:
    return is_pointer(kind) or (isinstance(kind, type) and issubclass(kind, ctypes._SimpleCData))


def arguments_of(challenge: Any, file: Path) -> Arguments:
    def mistake(cause: str) -> BadInput:
        return BadInput(
            f"{file}:{challenge.get_solve_signature.__code__.co_firstlineno}: get_solve_signature {cause}"
        )

    arguments = challenge.get_solve_signature()
    if not isinstance(arguments, dict):
        raise mistake("must return a dict")
    for name, value in arguments.items():
        if not isinstance(value, tuple | list) or len(value) != 2 or value[1] not in ("in", "out", "inout"):
            raise mistake(f"must give '{name}' a type and one of in, out, inout")
    if all(direction == "in" for _, direction in arguments.values()):
        raise mistake("has no argument that is out or inout")
    return arguments


def signature_of(arguments: Arguments) -> Signature:
    outputs = [name for name, (_, direction) in arguments.items() if direction != "in"]
    return Signature(
        [outputs.index(name) if name in outputs else name for name in arguments],
        outputs,
        [kind.__name__ if is_for_c(kind) and not is_pointer(kind) else POINTER for kind, _ in arguments.values()],
    )


def interface_of(arguments: Arguments, starter: Path) -> str:
    def declared(name: str, kind: Any, direction: str) -> str:
        element = kind._type_ if is_pointer(kind) else kind
        word = getattr(element, "__name__", "void").removeprefix("c_")
        const = "const " if is_pointer(kind) and direction == "in" else ""
        return f"{const}{C_NAMES.get(word, word)}{'*' if is_pointer(kind) else ''} {name}"

    python = f"def solve({', '.join(arguments)}): ...  # fills {', '.join(signature_of(arguments).outputs)}"
    if not all(is_for_c(kind) for kind, _ in arguments.values()):
        return python
    # The starter tells halves from 16-bit integers, which ctypes does not.
    own = re.search(r'extern "C" void solve\(([^)]*)\)', read_source(starter)) if starter.is_file() else None
    parameters = (
        " ".join(own[1].split()) if own else ", ".join(declared(name, *one) for name, one in arguments.items())
    )
    return f'extern "C" void solve({parameters});\n{python}'


def plain_text(page: str) -> str:
    text = re.sub(r"<sup>(\w*)</sup>", r"^\1", page).replace("<sup>", "^(").replace("</sup>", ")")
    text = re.sub(r"(\n[ \t]*)?<li\b[^<>]*>\s*", "\n- ", text.replace("<sub>", "_"))
    text = re.sub(r"(</p>|</h\d>|</[ou]l>|<br ?/?>)(?! *\n)", "\n", text)
    text = re.sub(r"<(svg|style|script)\b.*?</\1>|</?[a-zA-Z!][^<>]*>", "", text, flags=re.DOTALL)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in html.unescape(text).splitlines()))


def describe(folder: Path) -> Description:
    file, page, starters = folder / "challenge.py", folder / "challenge.html", folder / "starter"
    bases = [above / "core/challenge_base.py" for above in [folder, *folder.parents][:4]]
    base = next(filter(os.path.isfile, bases), None)
    others = [page, starters / "starter.cu", starters / "starter.cpp"]
    others += list(filter(os.path.isfile, [starters / "starter.pytorch.py", starters / "starter.triton.py"]))[:1]
    description = Description(
        name=folder.name,
        path=folder,
        folder=folder,
        main=file,
        modules={loading.FILE: file} | ({f"{BASE_MODULE}.py": base} if base else {}),
        other_files=list(filter(os.path.isfile, others)),
        summary=f"LeetGPU's {folder.name}",
        statement=plain_text(read_source(page)) if page.is_file() else "",
        interface="",
        variants=["default"],
        ranked=[ListedCase([("test", RANKED)])],
        tolerance=TOLERANCE,
        languages=["cpp", "python"],
        has_fixed_cases=True,
        has_floor=True,
    )

    def read(provide: loading.Provider) -> tuple[Arguments, int, int]:
        challenge = load_challenge(str(file), str(base or ""), "cpu", provide)
        for name in ("atol", "rtol"):
            if not isinstance(getattr(challenge, name, None), int | float) or not getattr(challenge, name) >= 0:
                raise BadInput(f"{file}:1: Challenge must have a number '{name}' that is not negative")
        tests = challenge.generate_functional_test()
        if not isinstance(tests, list | tuple) or len(tests) > MOST_TESTS:
            raise ValueError(f"generate_functional_test must return a list of up to {MOST_TESTS} tests")
        return arguments_of(challenge, file), len(tests), int(getattr(challenge, "num_gpus", 1))

    try:
        arguments, tests, gpus = rehearse(file, read)
    except CannotRunHere as cause:
        lacks_base = base is None and BASE in read_source(file)
        description.obstacle = (
            "The problem needs core/challenge_base.py, which is in no folder above it."
            if lacks_base
            else str(cause)
        )
        return description
    description.interface = interface_of(arguments, starters / "starter.cu")
    description.unranked = [ListedCase([("test", str(number + 1))]) for number in range(tests)]
    if not all(is_for_c(kind) for kind, _ in arguments.values()):
        description.languages = ["python"]
    if gpus > 1:
        description.obstacle = "The problem needs several GPUs, and opjudge judges on one."
    return description


def made(value: Any, device: str) -> Any:
    """A test may describe a tensor in place of holding it."""
    kind = type(value).__name__
    if kind not in ("RandTensor", "RandnTensor", "RandIntTensor", "FullTensor", "OutTensor"):
        return value
    options = {
        "dtype": getattr(torch, value.dtype) if isinstance(value.dtype, str) else value.dtype,
        "device": device,
    }
    if kind == "RandTensor":
        return torch.empty(value.shape, **options).uniform_(value.low, value.high)
    if kind == "RandnTensor":
        return torch.empty(value.shape, **options).normal_(value.mean, value.std)
    if kind == "RandIntTensor":
        return torch.randint(value.low, value.high, value.shape, **options)
    return torch.full(value.shape, getattr(value, "value", 0), **options)


class LeetGpuProblem(FunctionProblem):
    hint = "a LeetGPU problem is a folder with a challenge.py"
    allows_tf32 = False

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        return [describe(folder) for folder in problem_folders("challenge.py", path)]

    @staticmethod
    def entry_name(operator: str) -> str:
        return "solve"

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        challenge = load_challenge(os.path.abspath(loading.FILE), os.path.abspath(f"{BASE_MODULE}.py"), device)
        arguments = challenge.get_solve_signature()
        return signature_of(arguments).filling(in_order_of(list(arguments), challenge.reference_impl))

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        with self.own_code():
            base = settings.modules.get(BASE_MODULE, "")
            self._challenge = load_challenge(settings.modules[loading.MODULE], base, self.device)
            self._arguments: Arguments = self._challenge.get_solve_signature()
            self._reference = in_order_of(list(self._arguments), self._challenge.reference_impl)
        self.signature = signature_of(self._arguments)

    def is_ranked(self, case: Case) -> bool:
        return case.parameters["test"] == RANKED

    def draw(self, case: Case) -> Inputs:
        """Of an argument that is only written, the inputs hold the type and the shape."""
        challenge = self._challenge
        maker = challenge.generate_performance_test if self.is_ranked(case) else challenge.generate_functional_test
        test = maker() if self.is_ranked(case) else maker()[int(case.parameters["test"]) - 1]
        inputs = {}
        for name, (kind, direction) in self._arguments.items():
            if not isinstance(test, dict) or name not in test:
                raise self.mistake_in(maker, f"{case.label} is no dict with the argument '{name}'")
            value = made(test[name], self.device)
            is_tensor = isinstance(value, torch.Tensor)
            if not is_tensor and (is_pointer(kind) or direction != "in"):
                raise self.mistake_in(maker, f"at {case.label} '{name}' is a {type(value).__name__}, and no tensor")
            if is_tensor and value.dtype == torch.float64 and kind == ctypes.POINTER(ctypes.c_float):
                raise self.mistake_in(maker, f"at {case.label} '{name}' holds doubles, and its type is float*")
            if direction == "out":
                value = [str(value.dtype).removeprefix("torch."), *value.shape]
            elif is_for_c(kind) and not is_pointer(kind) and hasattr(value, "item"):
                value = value.item()
            inputs[name] = value
        return inputs

    def initial_outputs(self, call: Call) -> list[torch.Tensor | None]:
        return [
            call.inputs[name] if self._arguments[name][1] == "inout" else None for name in self.signature.outputs
        ]

    def answer(self, inputs: Inputs) -> Any:
        def initial(value: Any) -> torch.Tensor:
            if isinstance(value, torch.Tensor):
                return value.clone()
            return torch.zeros(value[1:], dtype=getattr(torch, value[0]), device=self.device)

        outputs = [initial(inputs[name]) for name in self.signature.outputs]
        versions = [one._version for one in outputs]
        returned = self._reference(*self.signature.values(inputs, outputs))
        is_new = isinstance(returned, torch.Tensor) and not any(returned is one for one in outputs)
        if is_new and versions == [one._version for one in outputs]:
            cause = f"reference_impl returns its result, and must write it to {self.signature.outputs[0]}"
            raise self.mistake_in(self._challenge.reference_impl, cause)
        return outputs

    def own_check(self, call: Call, actual: list[torch.Tensor], expected: list[torch.Tensor]) -> str:
        for name, ours, theirs in zip(self.signature.outputs, actual, expected, strict=True):
            # A share of a large integer, such as a hash, is no rounding error.
            atol, rtol = self._challenge.atol, self._challenge.rtol if ours.is_floating_point() else 0

            def is_near(
                one: torch.Tensor, other: torch.Tensor, atol: float = atol, rtol: float = rtol
            ) -> torch.Tensor:
                return torch.isclose(one, other, rtol=rtol, atol=atol, equal_nan=True)

            if clause := first_outside(name, ours, theirs, is_near)[1]:
                has_nonzero = theirs.reshape(-1).view(torch.uint8).any()  # few operators take uint32
                hint = "" if has_nonzero else f"; reference_impl leaves all of {name} at zero"
                return f"{clause}, to within atol {atol:g} and rtol {rtol:g}{hint}"
        return ""


FORMAT = LeetGpuProblem
