"""A problem of KernelBench's: a file with Model, get_init_inputs and get_inputs."""

from __future__ import annotations

import ast
import contextlib
import copy
import importlib
import inspect
import itertools
import os
import random
import re
from collections.abc import Callable, Iterator
from concurrent import futures
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from opjudge_tasks import model_state, nested, seeding, weights
from opjudge_tasks.constants import Constants, find_constants, with_drawn
from opjudge_tasks.description import Description, ListedCase, defines, read_source, visible_children
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.distance import PIECE, element_text, first_true, pieces
from opjudge_tasks.layout import converted
from opjudge_tasks.problem import TOLERANCE, Binding, Call, Case, Finding, Settings, Undecidable
from opjudge_tasks.reruns import Change
from opjudge_tasks.rounding import allowed_rounding
from opjudge_tasks.strict import ComparedProblem
from opjudge_tasks.survey import Survey
from opjudge_tasks.variation import FACTORS, GROWTH, PLANTED, Variation, signed

MODULE = "opjudge_problem"  # the name under which an entry can import its problem
WEIGHTS_SEED = 42  # no secret: an entry makes its weights itself
DTYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16"}
OWN_TYPES = "default"  # the variant in which nothing is cast
OTHER_FLOAT = re.compile(r"b?float16|half|float64|double|float[48]_e\w+|(Half|BFloat16|Double)Tensor")
NATIVE_TOLERANCE = {"f32": 1e-4, "f16": 1e-2, "bf16": 1e-2}


def names_other_floats(source: str) -> bool:
    """Than f32, outside of `forward`, and so for an input or a weight."""

    def words(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.FunctionDef) and node.name == "forward":
            return
        for field in ("attr", "name", "value"):
            if isinstance(word := getattr(node, field, None), str) and not isinstance(node, ast.FunctionDef):
                yield word
        for child in ast.iter_child_nodes(node):
            yield from words(child)

    with contextlib.suppress(SyntaxError, ValueError, RecursionError):  # the referee will tell of it
        return bool(OTHER_FLOAT.search(source)) and any(map(OTHER_FLOAT.fullmatch, words(ast.parse(source))))
    return False


def dtype_of(variant: str) -> torch.dtype | None:
    return None if variant == OWN_TYPES else getattr(torch, DTYPES[variant])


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
        variants=[OWN_TYPES, *DTYPES] if not native and names_other_floats(source) else list(DTYPES),
        ranked=[ListedCase([])],
        counts_in_fast_p=True,
        level=level[1] if level else "",
        run_files=run_files if underscore and number.isalnum() else "",
    )
    if not native:
        description.unranked = [ListedCase([], "signed")]
        description.closing = [ListedCase([], "scaled")]
        description.datasets = ["given", "signed"]
        description.optional_datasets = ["scaled"]
        description.tolerance = TOLERANCE
    return description


def build_model(kind: Callable[..., Any], get_init_inputs: Callable[[], Any], device: str) -> Any:
    """The problem's or an entry's, with the same weights. On the CPU, whose generator is the one that every way of
    making a weight draws from."""
    seeding.seed_everything(WEIGHTS_SEED, device)
    arguments = [one.to(device) if isinstance(one, torch.Tensor) else one for one in get_init_inputs()]
    seeding.seed_everything(WEIGHTS_SEED, device)
    with torch.no_grad():
        return kind(*arguments)


def cast(model: Any, dtype: torch.dtype | None, cast_types: list[str] | None) -> Any:
    """With `cast_types`, a weight of any other type stays, such as a copy in f16 that an entry has made itself."""
    if dtype is None or cast_types is None:
        return model.to(dtype=dtype)
    return model._apply(lambda weight: weight.to(dtype) if str(weight.dtype) in cast_types else weight)


class ReferenceModel:
    """The referee's instance of Model.

    Weights are drawn on one core of the CPU, which takes seconds for large layers, and the runner draws them too.
    So on a GPU the case is planned with placeholder weights, and the real ones are drawn while the runner loads.
    """

    def __init__(self, module: ModuleType, device: str, dtype: torch.dtype | None) -> None:
        self._module = module
        self._device = device
        self._dtype = dtype
        self._building: futures.Future[Any] | None = None
        placeholder = self._build_placeholder() if is_gpu(device) else None
        self._is_placeholder = placeholder is not None
        model, names = placeholder or weights.build_noting_order(self._build, module.Model)
        self.order_of_weights = weights.order_of_drawn_weights(model, names)
        weights_and_buffers = itertools.chain(model.parameters(), model.buffers())
        floats = {one.dtype for one in weights_and_buffers if one.is_floating_point() or one.is_complex()}
        self.cast_types = sorted(map(str, floats | {torch.float32}))
        self.model = model.to(device=device, dtype=dtype)

    def _build(self, kind: Any) -> Any:
        return build_model(kind, self._module.get_init_inputs, self._device)

    def _build_placeholder(self) -> tuple[Any, list[str]] | None:
        """None for a model that cannot be built on the device."""
        with contextlib.suppress(Exception), torch.device(self._device):
            return weights.build_noting_order(self._build, self._module.Model)
        return None

    def start_building(self) -> None:
        """From here until finish_building(), nothing else may use a random number generator."""
        if self._is_placeholder and self._building is None:
            thread = futures.ThreadPoolExecutor(1, "weights", torch.cuda.set_device, (torch.cuda.current_device(),))
            self._building = thread.submit(self._build, self._module.Model)
            thread.shutdown(wait=False)

    def finish_building(self) -> None:
        """Only now do the weights go to the device, whose memory was being counted against the runner."""
        if self._building is not None:
            self.model = self._building.result().to(device=self._device, dtype=self._dtype)
            self._building, self._is_placeholder = None, False


class KernelBenchProblem(ComparedProblem):
    hint = "a KernelBench problem defines Model, get_init_inputs and get_inputs"
    entry_kind = "class"
    has_one_size = True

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
    def names_for_entry() -> dict[str, Any]:
        """KernelBench runs both files in one namespace."""
        names = vars(importlib.import_module(MODULE))
        return {name: value for name, value in names.items() if not name.startswith("__") and name != "ModelNew"}

    @staticmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        torch.set_grad_enabled(False)
        problem = importlib.import_module(MODULE)

        def build(kind: Any) -> Any:
            return build_model(kind, problem.get_init_inputs, device)

        order = notes.get("order_of_weights")
        model = weights.build_entry(build, defined, problem.Model, order) if order else build(defined)
        model = cast(model.to(device=device), dtype_of(variant), notes.get("cast_types"))
        return Binding(model, lambda inputs, outputs: list(inputs))

    @staticmethod
    def call_once(entry: Any, device: str) -> None:
        problem = importlib.import_module(MODULE)
        with torch.device(device):
            entry.ModelNew(*problem.get_init_inputs())(*problem.get_inputs())

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        return KernelBenchProblem.bind(importlib.import_module(MODULE).Model, device, variant, {})

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.checks_inputs = settings.is_strict
        self._dtype = dtype_of(settings.variant)
        self._module = self.load(MODULE, ["Model", "get_init_inputs", "get_inputs"])
        with self.own_code():
            self._original = ReferenceModel(self._module, self.device, self._dtype)
        self._types_of_weights = {weight.dtype for weight in self._original.model.state_dict().values()}
        self._models: dict[str, Any] = {}
        self._runner = 0
        self._states_of_runners: dict[int, model_state.State] = {}
        self._constants: Constants = {}
        self._variation = Variation(())
        self._is_finite = False

    def notes_for_runner(self) -> dict[str, Any]:
        notes = {"order_of_weights": self._original.order_of_weights, "cast_types": self._original.cast_types}
        return notes if self.settings.is_strict else {}

    def load_in_background(self) -> None:
        self._original.start_building()

    def finish_loading(self) -> None:
        self._original.finish_building()

    def forget_state(self) -> None:
        self._models.clear()
        self._states_of_runners.clear()

    def turn_to(self, runner: int) -> None:
        if runner != self._runner and "reference" in self._models:
            model = self._models["reference"]
            self._states_of_runners[self._runner] = model_state.state_of(model)
            state = self._states_of_runners.pop(runner, None) or model_state.state_of(self._original.model)
            model_state.restore(model, state, torch.clone)
        self._runner = runner

    def _model(self, purpose: str, widen: Change | None = None) -> Any:
        """A model may keep state from call to call, so each use has its own."""
        if purpose not in self._models:
            model = copy.deepcopy(self._original.model)
            # Even with no change, this packs a copied RNN's weights again.
            self._models[purpose] = model._apply(widen or (lambda tensor: tensor))
        return self._models[purpose]

    def types_of_weights(self) -> set[torch.dtype]:
        return self._types_of_weights

    def unchecked_weights(self) -> list[str]:
        named = self._original.model.named_parameters()
        return [name for name, weight in named if any((weight.float() == value).all() for value in (0, 1))]

    def shape_key(self, case: Case) -> str:
        return ""

    def least_memory(self, case: Case) -> int:
        """Inputs and outputs of their size are each held three times. A host that runs out kills the referee."""
        with contextlib.suppress(Exception), torch.device("meta"):
            return 6 * sum(int(tensor.nbytes) for tensor in nested.tensors_of(self._module.get_inputs()))
        return 0

    def weight_bytes(self) -> int:
        """An entry's weights reach the device in f32, before they are cast."""
        tensors = itertools.chain(self._original.model.parameters(), self._original.model.buffers())
        return sum(one.numel() * max(one.itemsize, 4) for one in tensors)

    def is_foreign(self, error: BaseException) -> bool:
        """Some problems fetch a model from the network, or need a package, a GPU or a type that is not here."""
        needs_gpu = not is_gpu(self.device) and "cuda" in str(error).lower()
        is_cast = self.settings.variant in ("f16", "bf16") and isinstance(error, RuntimeError)
        lacks_type = isinstance(error, RuntimeError) and "not implemented for" in str(error)
        return needs_gpu or is_cast or lacks_type or isinstance(error, ModuleNotFoundError | OSError)

    def is_defined_everywhere(self, call: Call) -> bool:
        return call.case.dataset == "given" and not self._is_finite

    def _published_inputs(self, case: Case, seed: int) -> Any:
        with torch.device(self.device):
            inputs = list(self._module.get_inputs())
        factors = random.Random(seed ^ 1)

        def varied(tensor: torch.Tensor) -> torch.Tensor:
            tensor = tensor.detach().to(self.device)
            if not tensor.is_floating_point():
                return tensor
            if not self.settings.native and tensor.numel() > 0:
                factor = factors.uniform(*FACTORS) * (GROWTH if case.dataset == "scaled" else 1)
                tensor = tensor * factor if case.dataset == "given" else signed(tensor, factor)
            return tensor.to(self._dtype or tensor.dtype)

        return nested.mapped(inputs, varied)

    def _own_inputs(self, seed: int) -> Any:
        def draw() -> list[Any]:
            with seeding.overruling_own_seeds(seed, self.device):
                return list(self._module.get_inputs())

        inputs = seeding.drawn_on(self.device, seed, draw)
        placed: dict[int, torch.Tensor] = {}

        def on_device(tensor: torch.Tensor) -> torch.Tensor:
            is_cast = self._dtype is not None and tensor.is_floating_point() and tensor.dtype.itemsize > 1
            dtype = self._dtype if is_cast else tensor.dtype
            return placed.setdefault(id(tensor), converted(tensor, device=self.device, dtype=dtype))

        return with_drawn(self._constants, nested.mapped(inputs, on_device), seed)

    def _parameter_names(self, inputs: list[Any]) -> list[str]:
        """Of `forward`, for each of the inputs' tensors."""
        names = [*inspect.signature(self._original.model.forward).parameters, *[""] * len(inputs)]
        return [name for name, value in zip(names, inputs, strict=False) for _ in nested.tensors_of(value)]

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        if not self.settings.is_strict:
            return self._published_inputs(case, seed)
        planted = max(PLANTED) if number == 0 else None
        return self._variation.apply(self._own_inputs(seed), case.dataset, seed ^ 1, planted)

    def make_checkable(self, case: Case) -> None:
        def run(inputs: Any) -> Any:
            seeding.seed_torch(0, self.device)
            call = Call(case, 0, 0, inputs)
            return self.results(call)

        with self.own_code():
            inputs = self._own_inputs(0)
            self._constants = find_constants(self, case, inputs, self._parameter_names(inputs))
            types = self.types_in(inputs)
            del inputs  # their memory is needed
            epsilon = allowed_rounding(types, self.settings.precision, on_gpu=False).epsilon
            survey = Survey(self._own_inputs, run, max(self.settings.tolerance["relative"], 2 * epsilon))
            self._is_finite = survey.is_finite
            is_f16 = torch.float16 in types or self.settings.precision == "f16"
            refusals = []
            for variation in itertools.chain(survey.variations(256 if is_f16 else 4096), survey.last_resorts()):
                self._variation = variation
                try:
                    if not survey.plainly_depends_on_input(variation, epsilon):
                        super().make_checkable(case)
                    return
                except Undecidable as refusal:
                    refusals.append((variation, refusal))
        self._variation, first_refusal = refusals[0]
        raise first_refusal

    def reference(self, call: Call) -> Any:
        if "reference" not in call.memory:
            call.memory["state"] = model_state.state_of(self._model("reference"))
        return super().reference(call)

    def run_reference(self, inputs: Any) -> Any:
        with torch.no_grad():
            return self._model("reference")(*inputs)

    def reference_before(self, call: Call, widen: Change | None) -> Callable[[Any], Any]:
        model = self._model("wide" if widen else "again", widen)
        model_state.restore(model, call.memory["state"], widen or torch.clone)
        return torch.no_grad()(lambda inputs: model(*inputs))  # type: ignore[no-any-return]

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
