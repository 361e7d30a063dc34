"""Answers the referee's C++ half. harness/referee/python_task.cpp is the other side."""

import contextlib
import gc
import json
import os
import re
import resource
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from opjudge_tasks import formats, loading
from opjudge_tasks.devices import is_gpu, is_out_of_memory
from opjudge_tasks.problem import CannotRunHere, Case, Mistake, ModuleFinder, Problem, Settings
from opjudge_tasks.torch_settings import SavedSettings

from opjudge_referee.delivery import Returned
from opjudge_referee.job import Job, Plan

Answer = dict[str, Any]
MOST_PLANS = 4096
USABLE_MEMORY = 0.8  # of the host's


@contextlib.contextmanager
def allocating_at_most(memory: int) -> Iterator[None]:
    """Of the host's memory. Linux would grant more, stall the machine, and then kill the referee."""
    held = 1024 * int(re.findall(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    before, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = held + int(USABLE_MEMORY * memory)
    resource.setrlimit(resource.RLIMIT_DATA, (limit if before == resource.RLIM_INFINITY else before, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (before, hard))


class Questions:
    """The last problem stays loaded, since a batch usually has many entries for it."""

    def __init__(self) -> None:
        self._finder: ModuleFinder | None = None
        self._problem: Problem | None = None
        self._plans: dict[str, Plan] = {}
        self._job: Job | None = None
        self._environment = dict(os.environ)
        torch.set_float32_matmul_precision("highest")  # which the environment may have changed, but not a runner's
        self._torch_settings = SavedSettings()
        gc.freeze()  # so that a collection does not go through all of PyTorch

    def answer(self, question: bytes) -> bytes:
        try:
            arguments = json.loads(question)
            answer = getattr(self, arguments.pop("question"))(**arguments)
        except Mistake as mistake:
            answer = {"mistake": str(mistake)}
        except CannotRunHere as cause:
            answer = {"cannot_run": str(cause)}
        except torch.cuda.OutOfMemoryError:
            answer = {"cannot_run": "Too little of the device's memory is left beside the submission to check it."}
        except BaseException as error:
            traceback.print_exc()
            answer = {"failure": f"{type(error).__name__}: {error}"}
        sys.stdout.flush()
        return json.dumps(answer, ensure_ascii=False).encode(errors="replace")

    @property
    def problem(self) -> Problem:
        assert self._problem is not None
        return self._problem

    @property
    def job(self) -> Job:
        assert self._job is not None
        return self._job

    def _unload_problem(self) -> None:
        """Also undoes what it may have changed for the whole process."""
        self._problem, self._job, self._plans = None, None, {}
        if self._finder is not None:
            self._finder.remove()
        loading.forget_loaded_texts()
        gc.collect()
        os.environ.clear()
        os.environ.update(self._environment)
        self._torch_settings.restore()

    def begin(self, settings: dict[str, Any], device_number: int, ranked: list[dict[str, Any]]) -> Answer:
        wanted = Settings(**settings)
        if is_gpu(wanted.device):
            if not torch.cuda.is_available():
                raise CannotRunHere(f"The PyTorch of {sys.executable} cannot use this GPU.")
            torch.cuda.set_device(device_number)
            torch.cuda.init()
        if self._problem is None or self._problem.settings != wanted or len(self._plans) > MOST_PLANS:
            self._unload_problem()
            self._finder = ModuleFinder(wanted.modules)
            sys.meta_path.insert(0, self._finder)
            self._problem = formats.named(wanted.format)(wanted)
        self._problem.begin_job()
        self._job = Job(self._problem, self._plans, [Case(**case) for case in ranked])
        notes = json.dumps(self._problem.notes_for_runner(), separators=(",", ":"))
        return {
            "returned_outputs": self._problem.entries_return_outputs,
            "movable_buffers": self._problem.moves_buffers and self._problem.refuses_fixed_answers,
            "has_estimated_floor": self._problem.has_estimated_floor,
            "weight_bytes": self._problem.weight_bytes(),
            "notes_for_runner": notes,
        }

    def unchecked_weights(self) -> Answer:
        return {"names": self.problem.unchecked_weights()}

    def end(self) -> Answer:
        self._job = None
        if self._problem is not None:
            self._problem.forget_state()
            with contextlib.suppress(Exception):  # the next call, if there is one, will say what is wrong
                self._problem.finish_loading()
        return self.free_memory()

    def free_memory(self) -> Answer:
        if torch.cuda.is_initialized():
            torch.cuda.empty_cache()
        return {}

    def plan(self, case: dict[str, Any], memory: int) -> Answer:
        on_host = not is_gpu(self.problem.device)
        is_planned = self.problem.shape_key(Case(**case)) in self._plans
        if on_host and not is_planned and (least := self.problem.least_memory(Case(**case))) > memory:
            return {"needs": least}
        try:
            with allocating_at_most(memory) if on_host and not is_planned else contextlib.nullcontext():
                plan = self.job.plan(Case(**case))
        except Exception as error:
            if not is_out_of_memory(error):
                raise
            cause = "the reference ran out of the device's memory, beside the judge's own copy of the data"
            raise CannotRunHere(f"At {case['label']} {cause}.") from None
        layouts = plan.inputs + plan.outputs
        first_type = getattr(torch, layouts[0].dtype)
        return {
            "buffers": [
                {"name": name, "dtype": layout.dtype, "bytes": layout.size, "is_input": index < len(plan.inputs)}
                for index, (name, layout) in enumerate(zip(plan.names, layouts, strict=True))
            ],
            "elements": max(layout.elements for layout in layouts),
            "operations": self.problem.operations(Case(**case)),
            "unread_bytes": plan.untouched.unread_bytes,
            "unwritten_bytes": plan.untouched.unwritten_bytes,
            "element_bytes": first_type.itemsize // (2 if first_type.is_complex else 1),
            "reference_bytes": plan.reference_bytes,
            "reference_seconds": plan.reference_seconds,
        }

    def require_checkable(self, ranked: list[dict[str, Any]]) -> Answer:
        self.job.require_checkable([Case(**case) for case in ranked])
        return {}

    def draw(self, case: dict[str, Any], seed: int, public_seed: int, number: int, runner: int) -> Answer:
        self.job.draw(Case(**case), seed, public_seed, number, runner)
        return {}

    def fill(self, addresses: list[int], pool_bytes: int) -> Answer:
        return self.job.fill(addresses, pool_bytes)

    def check(self, returned: dict[str, Any] | None) -> Answer:
        finding, copied = self.job.check(None if returned is None else Returned(**returned))
        used = min(finding.tolerance_used, 1e9)
        return {
            "wrong": finding.mistake,
            "breaks_rule": finding.breaks_rule,
            "quotes_entry": finding.quotes_entry,
            "tolerance_used": used,
            "copied": copied,
        }

    def store_answer(self) -> Answer:
        return {"stored": self.job.store_answer()}

    def stored_answer_nearly_passes(self) -> Answer:
        return {"passes": self.job.stored_answer_nearly_passes()}

    def dump(self, folder: str) -> Answer:
        self.job.dump(folder)
        return {}

    def run_reference(self) -> Answer:
        self.job.run_reference()
        return {}

    def write_reference(self) -> Answer:
        self.job.write_reference()
        return {}
