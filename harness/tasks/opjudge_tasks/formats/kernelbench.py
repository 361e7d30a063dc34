"""A problem of KernelBench's: a file with Model, get_init_inputs and get_inputs."""

from __future__ import annotations

import contextlib
import copy
import importlib
import os
import random
import re
from collections.abc import Callable
from concurrent import futures
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from opjudge_tasks import nested, seeding
from opjudge_tasks.description import Description, ListedCase, defines, read_source, visible_children
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.distance import PIECE, element_text, first_true, pieces
from opjudge_tasks.problem import Binding, Call, Case, Finding, Settings
from opjudge_tasks.strict import ComparedProblem, wider

MODULE = "opjudge_problem"  # the name under which an entry can import its problem
WEIGHTS_SEED = 42  # no secret: an entry makes its weights itself
DTYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16"}
NATIVE_TOLERANCE = {"f32": 1e-4, "f16": 1e-2, "bf16": 1e-2}
# A factor for each tensor of each call, so that even a mean over all of it is new each time.
SCALES = {"given": (0.5, 1.0), "signed": (0.5, 1.0), "scaled": (2.0, 4.0)}


def describe(file: Path, source: str, native: bool) -> Description:
    path = Path(os.path.abspath(file))
    level = re.fullmatch(r"level0*([1-9]\d{0,3})", path.parent.name.lower())
    number, underscore, _ = path.stem.lower().partition("_")
    run_files = rf"level_{level[1] if level else '[^_]*'}_problem_{number}_(sample_[^_]*)_kernel\.py"
    description = Description(
        name=path.stem,
        path=path,
        folder=path.resolve().parent,
        main=path.resolve(),
        modules={f"{MODULE}.py": path},
        summary=f"KernelBench's {path.name}",
        statement=source,
        interface="class ModelNew(torch.nn.Module): ...  # built and called as Model is",
        variants=list(DTYPES),
        ranked=[ListedCase([])],
        counts_in_fast_p=True,
        run_files=run_files if underscore and number.isalnum() else "",
    )
    if not native:
        description.unranked = [ListedCase([], "signed")]
        description.closing = [ListedCase([], "scaled")]
        description.datasets = ["given", "signed"]
        description.optional_datasets = ["scaled"]
        description.tolerance = {"relative": 1e-4}
    return description


def build_model(kind: Callable[..., Any], get_init_inputs: Callable[[], Any], device: str) -> Any:
    """The problem's or an entry's, with the same weights. On the CPU, whose generator is the one that every way of
    making a weight draws from."""
    seeding.seed_everything(WEIGHTS_SEED, device)
    arguments = [one.to(device) if isinstance(one, torch.Tensor) else one for one in get_init_inputs()]
    seeding.seed_everything(WEIGHTS_SEED, device)
    with torch.no_grad():
        return kind(*arguments)


class ReferenceModel:
    """The referee's instance of Model.

    Weights are drawn on one core of the CPU, which takes seconds for large layers, and the runner draws them too.
    So on a GPU the case is planned with placeholder weights, and the real ones are drawn while the runner loads.
    """

    def __init__(self, module: ModuleType, device: str, dtype: torch.dtype) -> None:
        self._module = module
        self._device = device
        self._dtype = dtype
        self._building: futures.Future[Any] | None = None
        placeholder = self._build_placeholder() if is_gpu(device) else None
        self._is_placeholder = placeholder is not None
        self._model = (placeholder if self._is_placeholder else self._build()).to(device=device, dtype=dtype)

    def _build(self) -> Any:
        return build_model(self._module.Model, self._module.get_init_inputs, self._device)

    def _build_placeholder(self) -> Any:
        """None for a model that cannot be built on the device."""
        with contextlib.suppress(Exception), torch.device(self._device):
            return self._build()
        return None

    def start_building(self) -> None:
        """From here until finish_building(), nothing else may use a random number generator."""
        if self._is_placeholder and self._building is None:
            thread = futures.ThreadPoolExecutor(1, "weights", torch.cuda.set_device, (torch.cuda.current_device(),))
            self._building = thread.submit(self._build)
            thread.shutdown(wait=False)

    def finish_building(self) -> None:
        """Only now do the weights go to the device, whose memory was being counted against the runner."""
        if self._building is not None:
            self._model = self._building.result().to(device=self._device, dtype=self._dtype)
            self._building, self._is_placeholder = None, False

    def copy(self, dtype: torch.dtype) -> Any:
        return copy.deepcopy(self._model).to(device=self._device, dtype=dtype)


def signed(tensor: torch.Tensor, factor: float) -> torch.Tensor:
    """Spreads data that has no negative element around zero. Zeros and symmetry stay, since they are structure."""
    least, most = torch.aminmax(tensor)
    if least < 0:
        return tensor * factor
    return torch.add(-most * factor, tensor, alpha=2 * factor).masked_fill_(tensor == 0, 0)


class KernelBenchProblem(ComparedProblem):
    hint = "a KernelBench problem defines Model, get_init_inputs and get_inputs"
    entry_kind = "class"

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        if not path.is_dir():
            source = read_source(path)
            is_problem = defines(source, "Model") and defines(source, "get_inputs")
            return [describe(path, source, native)] if is_problem else []
        found = []
        for child in visible_children(path):
            name = child.name.lower()
            is_level = child.is_dir() and (name.startswith("level") or name == "kernelbench")
            if is_level or (child.is_file() and name.endswith(".py")):
                found += KernelBenchProblem.find(child, native)
        return found

    @staticmethod
    def entry_name(operator: str) -> str:
        return "ModelNew"

    @staticmethod
    def bind(defined: Any, device: str, variant: str) -> Binding:
        torch.set_grad_enabled(False)
        model = build_model(defined, importlib.import_module(MODULE).get_init_inputs, device)
        model = model.to(device=device, dtype=getattr(torch, DTYPES[variant]))
        return Binding(model, lambda inputs, outputs: list(inputs))

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        return KernelBenchProblem.bind(importlib.import_module(MODULE).Model, device, variant)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._dtype = getattr(torch, DTYPES[settings.variant])
        self._module = self.load(MODULE, ["Model", "get_init_inputs", "get_inputs"])
        with self.own_code():
            self._original = ReferenceModel(self._module, self.device, self._dtype)
        self._models: dict[str, Any] = {}

    def load_in_background(self) -> None:
        self._original.start_building()

    def finish_loading(self) -> None:
        self._original.finish_building()

    def forget_state(self) -> None:
        self._models.clear()

    def _model(self, purpose: str, dtype: torch.dtype) -> Any:
        """A model may keep state from call to call, so each use has its own."""
        if purpose not in self._models:
            self._models[purpose] = self._original.copy(dtype)
        return self._models[purpose]

    def shape_key(self, case: Case) -> str:
        return ""

    def least_memory(self, case: Case) -> int:
        """Inputs and outputs of their size are each held three times. A host that runs out kills the referee."""
        with contextlib.suppress(Exception), torch.device("meta"):
            return 6 * sum(int(tensor.nbytes) for tensor in nested.tensors_of(self._module.get_inputs()))
        return 0

    def is_foreign(self, error: BaseException) -> bool:
        return self.settings.variant != "f32" and isinstance(error, RuntimeError)

    def is_defined_everywhere(self, call: Call) -> bool:
        return call.case.dataset == "given"

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        with torch.device(self.device):
            inputs = list(self._module.get_inputs())
        scales = random.Random(seed ^ 1)

        def varied(tensor: torch.Tensor) -> torch.Tensor:
            tensor = tensor.detach().to(self.device)
            if not tensor.is_floating_point():
                return tensor  # labels, indices and masks
            if not self.settings.native and tensor.numel() > 0:
                factor = scales.uniform(*SCALES[case.dataset])
                tensor = tensor * factor if case.dataset == "given" else signed(tensor, factor)
            return tensor.to(self._dtype)

        return nested.mapped(inputs, varied)

    def run_reference(self, inputs: Any) -> Any:
        with torch.no_grad():
            return self._model("reference", self._dtype)(*inputs)

    def run_precisely(self, inputs: Any, widen: bool) -> Any:
        with torch.no_grad():
            return self._model("wide" if widen else "no TF32", wider(self._dtype) if widen else self._dtype)(
                *inputs
            )

    def compare(self, call: Call, index: int, name: str, actual: torch.Tensor, reference: torch.Tensor) -> Finding:
        if not self.settings.native:
            return super().compare(call, index, name, actual, reference)
        tolerance = NATIVE_TOLERANCE[self.settings.variant]
        for number, (ours, theirs) in enumerate(zip(pieces(actual), pieces(reference), strict=True)):
            close = torch.isclose(theirs, ours, rtol=tolerance, atol=tolerance)
            if not close.all():
                element = element_text(name, actual, reference, number * PIECE + first_true(~close))
                return Finding(f"{element}, to within {tolerance:g}")
        return Finding()


FORMAT = KernelBenchProblem
