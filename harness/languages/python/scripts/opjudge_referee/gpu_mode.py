"""A problem of GPU MODE's: a reference.py with generate_input, ref_kernel and check_implementation."""

import ast
import inspect
from typing import Any

import torch
from opjudge_runner import nested
from opjudge_runner.settings import is_gpu

from opjudge_referee.problem import Call, Case, Finding, Problem, Settings

ABSENT = "-"  # a case's value for an argument that only other cases have


def literal(value: int | str) -> Any:
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return {"true": True, "false": False}.get(str(value), value)


class GpuModeProblem(Problem):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._module = self.load("reference", ["generate_input", "ref_kernel", "check_implementation"])
        # A case's keys are in lower case.
        self._spellings = {name.lower(): name for name in inspect.signature(self._module.generate_input).parameters}

    def is_foreign(self, error: BaseException) -> bool:
        gpus = [gpu.partition("_")[0] for gpu in self.settings.gpus]
        is_listed = any(gpu in self.settings.device_name for gpu in gpus if gpu != "NVIDIA")
        needs_gpu = not is_gpu(self.device) and any(word in str(error).upper() for word in ("CUDA", "NVIDIA"))
        return isinstance(error, ModuleNotFoundError) or needs_gpu or (bool(gpus) and not is_listed)

    def _generate(self, case: Case, seed: int | None, number: int) -> Any:
        """With no seed, from the case's own, which then steps from call to call as in GPU MODE's judge."""
        arguments = {name: literal(value) for name, value in case.parameters.items() if value != ABSENT}
        if "seed" in arguments:
            arguments["seed"] = arguments["seed"] + 13 * number if seed is None else seed % 2**31
        data = self._module.generate_input(
            **{self._spellings.get(name, name): one for name, one in arguments.items()}
        )
        return nested.mapped(data, lambda tensor: tensor.detach().to(self.device))

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        return self._generate(case, None if self.settings.native else seed, number)

    def run_reference(self, inputs: Any) -> Any:
        return self._module.ref_kernel(inputs)

    def _own_check(self, call: Call, output: Any) -> str:
        """Older problems return only a message, which is empty for a pass."""
        result = self._module.check_implementation(*nested.mapped([call.inputs, output], torch.clone))
        good, message = result if isinstance(result, tuple) else (not result, result)
        return "" if good else " ".join(str(message).split())[:300].rstrip(".") or "it gave no reason"

    def _refusal_of_reference(self, call: Call) -> str:
        with self.own_code():
            return self._own_check(call, self.reference(call))

    def check(self, call: Call, output: Any) -> Finding:
        try:
            reason = self._own_check(call, output)
        except torch.cuda.OutOfMemoryError:
            raise
        except Exception as error:  # as when the output is of another kind than it expects
            reason = self.describe(error).rpartition("/")[2]
        if not reason or not self._refusal_of_reference(call):
            return Finding(reason and f"the problem's check says: {reason}")
        # On a rare seed the reference is refused too, and then the call says nothing about the entry.
        with self.own_code():
            listed = Call(call.case, 0, 0, self._generate(call.case, None, 0))
        if refusal := self._refusal_of_reference(listed):
            cause = f"at {call.case.label} it refuses the reference: {refusal}"
            raise self.mistake_in(self._module.check_implementation, cause)
        return Finding()
