"""The calls of one variant of one entry: their buffers, their inputs and their checks."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from opjudge_tasks import nested
from opjudge_tasks.devices import is_gpu, is_out_of_memory
from opjudge_tasks.distance import numbers_of
from opjudge_tasks.layout import Layout, span_of
from opjudge_tasks.problem import Call, CannotRunHere, Case, Finding, Mistake, Problem, Undecidable, VaryingShapes
from opjudge_tasks.reading import Untouched

from opjudge_referee.delivery import Buffers, NotDelivered, Returned, read_delivery

MOST_TENSORS = 56


@dataclass
class Plan:
    inputs: list[Layout]
    outputs: list[Layout]
    output_tree: Any
    names: list[str]
    reference_bytes: int  # of the device's memory, at its peak
    reference_seconds: float  # in its first call
    untouched: Untouched
    is_surveyed = False
    obstacle = ""  # a sentence, if that has found that the case cannot be checked


def dense_layout(tensor: torch.Tensor) -> Layout:
    layout = Layout.of(tensor)
    return layout if layout.is_dense() else Layout.row_major(tensor.dtype, tensor.shape)


def has_dict(tree: Any) -> bool:
    return '{"dict":' in json.dumps(tree)


def plan_case(problem: Problem, case: Case) -> Plan:
    """By running the reference once, since nothing else tells the outputs' shapes."""
    on_gpu = is_gpu(problem.device)
    call = problem.new_call(case, 0, 0, 1000)
    if on_gpu:
        torch.cuda.synchronize()
        torch.cuda.reset_peak_memory_stats()
    held = torch.cuda.memory_allocated() if on_gpu else 0
    inputs = nested.tensors_of(call.inputs)
    held += sum(tensor.nbytes for tensor in inputs) if problem.writes_inputs is not False else 0  # their copies
    start = time.monotonic()
    output = problem.reference(call)
    if on_gpu:
        torch.cuda.synchronize()
    seconds = time.monotonic() - start
    outputs: list[torch.Tensor] = []
    with problem.own_code():
        tree = nested.encode(output, outputs)
    problem.forget_state()
    if not outputs or not inputs:
        missing = "outputs" if inputs else "inputs"
        raise Mistake(f"{problem.settings.main}: at {case.label} it has no tensor among its {missing}")
    if len(inputs) + len(outputs) > MOST_TENSORS:
        raise CannotRunHere(f"It has {len(inputs) + len(outputs)} tensors, and a call may have {MOST_TENSORS}.")
    names = problem.names(call.inputs, "input") + problem.names(output, "output")
    peak = max(torch.cuda.max_memory_allocated() - held, 0) if on_gpu else 0
    layouts = [*map(Layout.of, inputs)]
    untouched = problem.untouched(call) if problem.has_floor else Untouched(sum(layout.size for layout in layouts))
    return Plan(layouts, [*map(dense_layout, outputs)], tree, names, peak, seconds, untouched)


def leave_memory_to_runner() -> None:
    """PyTorch keeps what it has freed, and where memory is short cuDNN takes other algorithms, without TF32."""
    total = torch.cuda.get_device_properties(torch.cuda.current_device()).total_memory
    if torch.cuda.memory_reserved() > total / 4:
        torch.cuda.empty_cache()


@contextlib.contextmanager
def if_memory_allows() -> Iterator[None]:
    """For work that a call can do without, since the entry may hold the memory."""
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise


class Job:
    def __init__(self, problem: Problem, plans: dict[str, Plan], ranked: list[Case]) -> None:
        self._problem = problem
        self._to_survey = {problem.shape_key(case): case for case in problem.cases_to_make_checkable(ranked)}
        self._plans = plans
        self._call: Call
        self._buffers: Buffers
        self._output: Any = None
        self._stored_answer: Any = None

    def plan(self, case: Case) -> Plan:
        key = self._problem.shape_key(case)
        plan = self._plans.get(key) or plan_case(self._problem, case)
        if not plan.is_surveyed and key in self._to_survey:
            self._survey(plan, self._to_survey[key])
        if key not in self._plans:
            self._plans[key] = plan
            self._problem.load_in_background()
        return plan

    def require_checkable(self, ranked: list[Case]) -> None:
        """Where only some cases have a fixed answer, as an empty one does, that answer is simply right."""
        surveyed = [key for key in self._to_survey if key in self._plans]
        to_run = set(map(self._problem.shape_key, ranked))
        deciding = [key for key in surveyed if key in to_run] or surveyed
        obstacles = [self._plans[key].obstacle for key in deciding]
        if obstacles and all(obstacles):
            raise CannotRunHere(obstacles[0])

    def _survey(self, plan: Plan, case: Case) -> None:
        try:
            if self._problem.refuses_fixed_answers:
                self._problem.make_checkable(case)
        except Undecidable as cause:
            plan.obstacle = str(cause)
        finally:
            self._problem.forget_state()
            self._problem.begin_job()
        plan.is_surveyed = True

    def draw(self, case: Case, seed: int, public_seed: int, number: int, runner: int) -> None:
        """Makes the inputs, in memory that no runner can see."""
        self._call = self._output = None  # type: ignore[assignment]  # their memory is needed
        plan = self.plan(case)
        self._problem.turn_to(runner)
        self._call = self._problem.new_call(case, seed, public_seed, number)
        made = [Layout.of(tensor)[:2] for tensor in nested.tensors_of(self._call.inputs)]
        if made != [layout[:2] for layout in plan.inputs]:
            raise Mistake(f"{self._problem.settings.main}: the inputs' shapes change between calls of {case.label}")
        if is_gpu(self._problem.device):
            torch.cuda.synchronize()
            leave_memory_to_runner()

    def fill(self, addresses: list[int], pool_bytes: int) -> dict[str, Any]:
        """Copies the inputs to the shared buffers, and describes the call."""
        plan, device = self.plan(self._call.case), self._problem.device
        tensors: list[torch.Tensor] = []
        tree = nested.encode(self._call.inputs, tensors)
        for tensor, layout, address in zip(tensors, plan.inputs, addresses, strict=False):
            shared = layout.at(address, device)
            if tensor.stride() == layout.strides:
                shared, tensor = span_of(shared), span_of(tensor)
            shared.copy_(tensor)
        sizes = [layout.size for layout in plan.inputs + plan.outputs] + [pool_bytes] * (pool_bytes > 0)
        self._buffers = Buffers(addresses, sizes, len(plan.inputs), plan.outputs, device)
        for buffer, initial in zip(self._output_buffers(), self._problem.initial_outputs(self._call), strict=False):
            if initial is None:
                span_of(buffer).view(torch.uint8).zero_()
            else:
                buffer.copy_(initial)
        description = {
            "inputs": tree,
            "output": plan.output_tree if has_dict(plan.output_tree) else None,
            "layouts": plan.inputs + plan.outputs,
            "first_output": len(plan.inputs),
            "sizes": sizes,
            "is_strict": self._problem.settings.is_strict,
            "is_seeded": self._problem.entries_return_outputs and self._problem.draws_numbers,
        }
        values = [self._call.public_seed] if self._problem.entries_return_outputs else self._call.inputs.values()
        scalars = [float(value) for value in values if isinstance(value, int | float)]
        return {"description": json.dumps(description), "scalars": [*map(repr, scalars)]}

    def _output_buffers(self) -> list[torch.Tensor]:
        buffers = self._buffers
        addresses = buffers.addresses[buffers.first_output :]
        return [layout.at(at, buffers.device) for layout, at in zip(buffers.outputs, addresses, strict=False)]

    def run_reference(self) -> None:
        with if_memory_allows():
            self._problem.reference(self._call)

    def write_reference(self) -> None:
        right = nested.tensors_of(self._problem.reference(self._call))
        for buffer, tensor in zip(self._output_buffers(), right, strict=True):
            buffer.copy_(tensor)

    def check(self, returned: Returned | None) -> tuple[Finding, bool]:
        """With no `returned`, of what the referee has written. Also returns whether an output was copied."""
        finding, copied = self._check_delivered(returned)
        if finding.mistake or "reference" in self._call.memory:  # a right output may have had no room
            due = [tuple(tensor.shape) for tensor in nested.tensors_of(self._problem.reference(self._call))]
            if due != [layout.shape for layout in self._buffers.outputs]:
                raise VaryingShapes
        return finding, copied

    def _check_delivered(self, returned: Returned | None) -> tuple[Finding, bool]:
        buffers, plan = self._buffers, self.plan(self._call.case)
        may_return, may_fill = self._problem.entries_return_outputs, self._problem.entries_may_fill_outputs
        if returned is None or not may_return or (may_fill and not returned.account):
            tree = nested.encode(self._problem.reference(self._call), []) if returned is None else plan.output_tree
            self._output = nested.decode(tree, self._output_buffers())
            return self._problem.check(self._call, self._output), False
        try:
            restores_types = not self._problem.settings.is_of_first_release
            delivery = read_delivery(returned, buffers, plan.output_tree, restores_types)
        except NotDelivered as cause:
            return Finding(str(cause), quotes_entry=True), False
        self._output = delivery.output
        if self._problem.checks_inputs:
            inputs = zip(plan.inputs, buffers.addresses, strict=False)
            self._call.inputs_of_entry = [layout.at(address, buffers.device) for layout, address in inputs]
        finding = self._problem.check(self._call, self._output)
        if finding.mistake and nested.encode(self._output, []) != plan.output_tree:  # it has its own keys or values
            finding = replace(finding, quotes_entry=True)
        return finding, delivery.copied

    def store_answer(self) -> bool:
        """Only of a case whose answer is known to change."""
        plan = self.plan(self._call.case)
        self._stored_answer = None
        if plan.is_surveyed and not plan.obstacle:
            with if_memory_allows():
                self._stored_answer = nested.mapped(self._problem.reference(self._call), torch.clone)
        return self._stored_answer is not None

    def stored_answer_nearly_passes(self) -> bool:
        """The entry has passed this call, so a comparison that cannot be made is not held against it."""
        problem, call, answer = self._problem, self._call, self._stored_answer
        with contextlib.suppress(Undecidable), if_memory_allows():
            if not problem.plainly_fails(call, answer) and problem.nearly_passes(call, answer):
                return True
        self._stored_answer = None  # the next case needs its memory
        return False

    def dump(self, folder: str) -> None:
        import numpy

        expected = self._problem.reference(self._call)
        names = self._problem.names
        for part, data, labels in [
            ("input", self._call.inputs, names(self._call.inputs, "input")),
            ("expected", expected, names(expected, "output")),
            ("actual", self._output, names(expected, "output")),
        ]:
            os.makedirs(folder, exist_ok=True)
            for name, tensor in zip(labels, nested.tensors_of(data), strict=False):
                tensor = numbers_of(tensor)
                is_narrow = tensor.is_floating_point() and tensor.dtype.itemsize < 4
                path = os.path.join(folder, f"{name.replace('/', '_')}.{part}.npy")
                numpy.save(path, (tensor.float() if is_narrow else tensor).cpu().numpy())
