"""What opjudge needs of an operator in Python, whichever format it is in."""

from __future__ import annotations

import abc
import contextlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import torch

from opjudge_tasks import nested, seeding
from opjudge_tasks.description import Description
from opjudge_tasks.devices import is_gpu, is_out_of_memory
from opjudge_tasks.distance import numbers_of
from opjudge_tasks.layout import copy_of
from opjudge_tasks.reading import Untouched

TOLERANCE = {"relative": 1e-4}  # of the strict rule, unless a contest sets another
PROBES = 6  # calls on which a fixed answer must pass
NEAR_MISS = 2  # times the tolerance


class Mistake(Exception):
    """In the operator's own files. It is never a team's verdict."""


class CannotRunHere(Exception):
    """The problem needs other hardware, or has another interface."""


class Undecidable(CannotRunHere):
    """The problem cannot tell a right answer from a wrong one."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The problem cannot tell a right submission from a wrong one: {cause}.")


class VaryingShapes(CannotRunHere):
    def __init__(self) -> None:
        super().__init__("The shapes of its outputs change from call to call, and opjudge needs fixed ones.")


@dataclass(frozen=True)
class Settings:
    """harness/judge/python_task_code.cpp writes it."""

    format: str
    main: str  # the path of the file that defines the problem
    modules: dict[str, str]  # paths, by the name that they are imported under
    native: bool
    details: dict[str, Any]  # of its Description
    version: str  # changes with the files
    variant: str
    device: str
    device_name: str
    tolerance: dict[str, float]
    precision: str
    checks_version: int  # see <opjudge/case.hpp>

    @property
    def is_of_first_release(self) -> bool:
        """Then a stored entry is being replayed, on the data and by the rule that it met."""
        return self.checks_version < 3

    @property
    def is_strict(self) -> bool:
        """Whether today's strict rules hold, with their varied data and their further checks."""
        return not self.native and not self.is_of_first_release

    @property
    def has_default_tolerance(self) -> bool:
        """Of the strict rules. One of the organizer's own may be meant to allow an approximation."""
        return self.is_strict and self.tolerance == TOLERANCE


@dataclass(frozen=True)
class Case:
    parameters: dict[str, int | str]
    dataset: str
    label: str


@dataclass
class Call:
    case: Case
    seed: int  # secret
    public_seed: int  # for a reference that draws numbers while it runs, which an entry must then draw too
    inputs: Any  # the referee's own copy
    is_probe: bool = False  # the judge's own, with no entry
    memory: dict[Any, Any] = field(default_factory=dict)  # the answers, once they have been computed
    written_inputs: dict[int, torch.Tensor] = field(default_factory=dict)  # as the reference has left them
    inputs_of_entry: list[torch.Tensor] = field(default_factory=list)  # as it has left them, if that is checked


@dataclass(frozen=True)
class Finding:
    mistake: str = ""  # a clause; empty if the outputs are right
    tolerance_used: float = 0  # over 1 for a mistake that is a matter of degree
    breaks_rule: bool = False  # and is no wrong answer
    quotes_entry: bool = False  # the clause may hold text that the entry chose


@dataclass(frozen=True)
class Binding:
    """How a runner calls an entry."""

    function: Callable[..., Any]
    arguments: Callable[[Any, list[torch.Tensor]], list[Any]]  # from the inputs and the outputs' buffers
    returns_outputs: bool = True


class SourceOnlyLoader(importlib.machinery.SourceFileLoader):
    """Leaves no bytecode in a problem's folder."""

    def get_code(self, name: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class ModuleFinder(importlib.abc.MetaPathFinder):
    def __init__(self, modules: dict[str, str]) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name in self.modules:
            loader = SourceOnlyLoader(name, self.modules[name])
            return importlib.util.spec_from_file_location(name, self.modules[name], loader=loader)
        is_folder = any(other.startswith(name + ".") for other in self.modules)
        return importlib.machinery.ModuleSpec(name, None, is_package=True) if is_folder else None

    def remove(self) -> None:
        sys.meta_path.remove(self)
        tops = {name.partition(".")[0] for name in self.modules}
        for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
            del sys.modules[name]


def generator_states(device: str) -> list[torch.Tensor]:
    return [torch.get_rng_state()] + ([torch.cuda.get_rng_state()] if is_gpu(device) else [])


class Problem(abc.ABC):
    """An instance lives in the referee. The static methods are for listing problems, and for the runner."""

    hint = ""  # a clause on what such a problem looks like, for a file that is none
    entry_kind = "function"
    entries_return_outputs = True  # and may write to their inputs
    entries_may_fill_outputs = False  # in place of returning them
    checks_inputs = False  # of such entries: they must leave them as the reference does
    has_floor = False
    has_estimated_floor = False  # it is that of the usual algorithm, which an entry may beat
    moves_buffers = True  # to other addresses, in one more call of each ranked case
    has_one_size = False  # so that an unranked call may tune and compile, for the ranked ones
    allows_tf32 = True  # in cuDNN, as PyTorch does by default

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.device = settings.device
        self.own_files = set(settings.modules.values())  # as tracebacks name them
        self.refuses_fixed_answers = settings.is_strict
        self.draws_numbers = False
        self.writes_inputs: bool | None = None  # known after the reference's first run

    @staticmethod
    @abc.abstractmethod
    def find(path: Path, native: bool) -> list[Description]:
        """The problems of this format that a file is, or that a folder holds. Raises BadInput."""

    @staticmethod
    @abc.abstractmethod
    def entry_name(operator: str) -> str:
        """What an entry must define."""

    @staticmethod
    @abc.abstractmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        """`notes` are the referee's notes_for_runner()."""

    @staticmethod
    def names_for_entry() -> dict[str, Any]:
        """What an entry may use without defining or importing it."""
        return {}

    @staticmethod  # noqa: B027
    def call_once(entry: Any, device: str) -> None:
        """Calls an entry's module as a runner will, if the inputs can be made with no referee. For the dry run."""

    @staticmethod
    @abc.abstractmethod
    def bind_reference(device: str, variant: str) -> Binding:
        """The problem's own code, as the entry of the team `reference`."""

    @abc.abstractmethod
    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        """Nested data on the device. `number` counts the calls of the case."""

    @abc.abstractmethod
    def run_reference(self, inputs: Any) -> Any: ...

    @abc.abstractmethod
    def check(self, call: Call, output: Any) -> Finding: ...

    def notes_for_runner(self) -> dict[str, Any]:
        return {}

    def begin_job(self) -> None:  # noqa: B027
        """Forgets what the last entry's calls have shown."""

    def turn_to(self, runner: int) -> None:  # noqa: B027
        """Gives a reference that keeps state the one that it had after that runner's last call."""

    def unchecked_weights(self) -> list[str]:
        """The names of those that an entry could leave out, since they are all zeros or all ones."""
        return []

    def cases_to_make_checkable(self, ranked: list[Case]) -> list[Case]:
        """The problem is judged if one of these can be checked."""
        return ranked[:1]

    def make_checkable(self, case: Case) -> None:
        """Before the first call. Raises Undecidable if zeros or a stored answer would pass."""
        if cause := self.fixed_answer_that_passes(case):
            raise Undecidable(cause)

    def fixed_answer_that_passes(self, case: Case) -> str:
        """A clause, which is empty if neither does. One that misses narrowly would pass with other seeds."""
        stored = nested.mapped(self.reference(self.new_call(case, 1, 1, 0)), torch.clone)
        answers = {"zeros pass": nested.mapped(stored, torch.zeros_like), "one stored answer passes": stored}
        for seed in range(2, 2 + PROBES):
            call = self.new_call(case, seed, seed, seed)
            for cause, answer in list(answers.items()):
                self.begin_job()
                if not self.nearly_passes(call, answer):
                    del answers[cause]
            if not answers:
                return ""
        if not any(one.numel() for one in nested.tensors_of(stored)):
            return "its outputs are empty"
        if all(numbers_of(one).float().isnan().all() for one in nested.tensors_of(stored)):
            return "its reference gives only NaN"
        return f"{next(iter(answers))} whatever the input"

    def nearly_passes(self, call: Call, answer: Any) -> bool:
        """For an answer that is the judge's own."""
        self.reference(call)  # which notes in the call itself what it has written to
        finding = self.check(replace(call, is_probe=True, inputs_of_entry=[]), answer)
        return not finding.mistake or 1 < finding.tolerance_used <= NEAR_MISS

    def plainly_fails(self, call: Call, answer: Any) -> bool:
        """A quick look, which may say no wrongly. It spares the reruns that a check makes after a miss."""
        return False

    def load_in_background(self) -> None:  # noqa: B027
        """Begins on what the calls need and the planning did not."""

    def finish_loading(self) -> None:  # noqa: B027
        """Waits for that."""

    def forget_state(self) -> None:  # noqa: B027
        """Of a reference that keeps some from call to call."""

    def shape_key(self, case: Case) -> str:
        """Cases with the same key have inputs of the same shapes."""
        return case.label

    def least_memory(self, case: Case) -> int:
        """In bytes, as far as that is known without making the inputs."""
        return 0

    def weight_bytes(self) -> int:
        """What an entry keeps on the device between calls."""
        return 0

    def operations(self, case: Case) -> int:
        return 0

    def untouched(self, call: Call) -> Untouched:
        """For a problem that has a floor."""
        return Untouched()

    def initial_outputs(self, call: Call) -> list[torch.Tensor | None]:
        """What the outputs' buffers hold before the call, with None for zeros. If empty, they hold poison."""
        return []

    def names(self, data: Any, kind: str) -> list[str]:
        """Of the tensors of the inputs or of the output."""
        count = len(nested.tensors_of(data))
        return [kind] if count == 1 else [f"{kind}_{index}" for index in range(count)]

    def is_foreign(self, error: BaseException) -> bool:
        """Whether a failure of the problem's code is due to this machine."""
        return False

    def written_for(self) -> list[str]:
        """The GPUs, if that is known."""
        return []

    def new_call(self, case: Case, seed: int, public_seed: int, number: int) -> Call:
        with self.own_code():
            self.finish_loading()
            seeding.seed_everything(seed, self.device)
            return Call(case, seed, public_seed, self.make_inputs(case, seed, number))

    def inputs_to_run(self, call: Call) -> Any:
        """A copy, unless the reference is known to leave them as they are."""
        return call.inputs if self.writes_inputs is False else nested.mapped(call.inputs, copy_of)

    def reference(self, call: Call) -> Any:
        if "reference" not in call.memory:
            inputs = self.inputs_to_run(call)
            tensors = nested.tensors_of(inputs)
            versions = [tensor._version for tensor in tensors]
            seeding.seed_torch(call.public_seed, self.device)
            states = generator_states(self.device)
            with self.own_code():
                call.memory["reference"] = self.run_reference(inputs)
            self.draws_numbers |= not all(map(torch.equal, states, generator_states(self.device)))
            call.written_inputs = {i: one for i, one in enumerate(tensors) if one._version != versions[i]}
            self.writes_inputs = self.writes_inputs or bool(call.written_inputs)
        return call.memory["reference"]

    def results(self, call: Call) -> list[torch.Tensor]:
        """The reference's outputs, and then the inputs that it has written to."""
        return nested.tensors_of(self.reference(call)) + list(call.written_inputs.values())

    def load(self, name: str, functions: list[str]) -> ModuleType:
        with self.own_code():
            module = importlib.import_module(name)
        if missing := [function for function in functions if not callable(getattr(module, function, None))]:
            raise Mistake(f"{self.settings.main}:1: it does not define {missing[0]}")
        return module

    def mistake_in(self, function: Any, cause: str) -> Mistake:
        line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
        return Mistake(f"{self.settings.main}:{line}: {cause}")

    def describe(self, error: BaseException) -> str:
        own = self.own_files
        if isinstance(error, SyntaxError) and error.filename in own:
            return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else self.settings.main
        message = str(error).strip().partition("\n")[0]
        return f"{place}: {type(error).__name__}: {message[:400]}"

    @contextlib.contextmanager
    def own_code(self) -> Iterator[None]:
        """What is raised inside is the problem's failure, unless the device is full."""
        try:
            yield
        except (Mistake, CannotRunHere):
            raise
        except nested.NotPlain as kind:
            raise CannotRunHere(
                f"Its data holds a {kind}, and only tensors and plain values can be passed."
            ) from None
        except BaseException as error:
            if is_out_of_memory(error):
                raise
            if not self.is_foreign(error):
                raise Mistake(self.describe(error)) from None
            meant = f" It was written for {', '.join(self.written_for())}." if self.written_for() else ""
            where = f"{self.settings.device_name} in {self.settings.variant}"
            cause = self.describe(error).rstrip(".")
            raise CannotRunHere(f"Its own code does not run on {where}: {cause}.{meant}") from None
