"""Imports one entry in a process that is confined by then, and calls its function when the referee says so."""

import ctypes
import io
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import torch
from opjudge_tasks import formats
from opjudge_tasks.calling import Declared
from opjudge_tasks.devices import is_out_of_memory

from opjudge_runner import (
    compile_watch,
    dry_run,
    entry_module,
    extensions,
    forbidden,
    interpreter,
    standard_library,
    tracebacks,
)
from opjudge_runner.arguments import Arguments, SignatureMismatch
from opjudge_runner.described_calls import DescribedCalls
from opjudge_runner.library import Call, Library, Outcome
from opjudge_runner.settings import Settings
from opjudge_runner.solution import Solution
from opjudge_runner.untimed_calls import UntimedCalls

C_OBJECT = "./opjudge_entry.so"  # see harness/languages/python/c_function.cpp
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from <malloc.h>
RETURNED_A_TENSOR = "it returned a tensor, which is ignored: outputs are written in place"


class NotDefined(Exception):
    """The entry lacks what its operator calls. Its message is a sentence."""


def compiled(reference: Callable[..., Any]) -> Any:
    """It draws the random numbers that it would have drawn, since its calls are checked too."""
    return torch.compile(reference, options={"fallback_random": True})


def reuse_freed_memory() -> None:
    """Left to itself, glibc returns a freed tensor's pages to the system in some processes and keeps them in
    others. The page faults then double the time of one and the same entry, by luck."""
    libc = ctypes.CDLL(None)
    libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)  # the most that it takes
    libc.mallopt(M_TRIM_THRESHOLD, 256 << 20)


def yield_to_measurements() -> None:
    """Since its setsid() this process has an autogroup of its own, and Linux may share the cores between those
    first. It lets ordinary users change one autogroup's niceness in every tenth of a second."""
    os.nice(19)
    for _ in range(20):
        try:
            with open("/proc/self/autogroup", "w") as file:
                file.write("19")
            return
        except BlockingIOError:
            time.sleep(0.1)
        except OSError:  # this Linux has no autogroups, or lets nobody change them
            return


class Runner:
    def __init__(self, library: Library, settings: Settings) -> None:
        self.library = library
        self.settings = settings
        self.function: Callable[..., Any]
        self.arguments: Arguments
        self.described: DescribedCalls | None = None
        self.untimed_calls = UntimedCalls()
        self.has_one_size = False
        self.has_been_called = False
        self.solution: Solution | None = None
        self.is_c = not settings.file.lower().endswith((".py", ".json"))

    def load(self, sample_call: bytes) -> None:
        try:
            torch.set_num_threads(len(os.sched_getaffinity(0)))
            if self.settings.file.lower().endswith(".json"):
                self.solution = Solution(self.settings.file)
            will_build = self.solution is not None and self.solution.is_compiled
            extensions.take_over_builds(self.settings.precompiled_headers, self.settings.architecture, will_build)
            if self.settings.import_only:
                return self.build()
            if self.settings.interpret:
                interpreter.set_up()
            if self.settings.format:
                # PyTorch reads its allocator's settings now. An entry's own could take its outputs out of the pool.
                torch.empty(1, device=self.settings.device)
            self.bind(self.load_entry(self.given_names()), sample_call)
            compile_watch.start(self.library, lambda: not self.has_been_called)
        except BaseException as error:
            self.fail(error)

    def load_entry(self, names: dict[str, Any]) -> object:
        if self.is_c:
            return ctypes.CDLL(C_OBJECT)
        return self.solution.load() if self.solution else entry_module.load(self.settings.file, names)

    def given_names(self) -> dict[str, Any]:
        return formats.named(self.settings.format).names_for_entry() if self.settings.format else {}

    def build(self) -> None:
        """With no device, an import can fail for that reason alone. The runner will try it again."""
        entry_module.convert_to_utf8()
        if unknown := entry_module.set_constants(self.settings.constants):
            return self.library.set_outcome(Outcome.UNSUPPORTED, unknown)
        try:
            names = self.given_names()
        except Exception:
            return  # the referee will tell of it, and not as the entry's fault
        if self.settings.dry_run:
            return dry_run.run(lambda: self.use_entry(names), self.settings.on_host, self.settings.architecture)
        try:
            extensions.build_tritons_helper(self.settings.architecture)
            self.load_entry(names)
        except Exception as error:
            if tracebacks.summary(error, "").partition(":")[0] in self.settings.problem_files:
                return  # the referee will tell of it, and not as the entry's fault
            needs_no_device = isinstance(error, SyntaxError | ModuleNotFoundError) or extensions.is_failure(error)
            if needs_no_device or (self.settings.on_host and not self.settings.interpret):
                raise

    def use_entry(self, names: dict[str, Any]) -> None:
        entry = self.load_entry(names)
        if self.settings.format:
            formats.named(self.settings.format).call_once(entry, self.settings.device)

    def defined(self, entry: object, name: str, kind: str) -> Any:
        name = self.solution.function if self.solution else name
        kind = 'extern "C" function' if self.is_c else kind
        if not callable(getattr(entry, name, None)):
            file = f"{self.settings.file}: {self.solution.main}" if self.solution else self.settings.file
            raise NotDefined(f"{file} has no {kind} {name}.")
        if self.solution:
            return Declared(getattr(entry, name), self.solution.fills_outputs)
        return Declared(getattr(entry, name)) if self.is_c else getattr(entry, name)

    def bind(self, entry: object, sample_call: bytes) -> None:
        settings = self.settings
        if settings.format:
            problem = formats.named(settings.format)
            self.has_one_size = problem.has_one_size
            if not problem.allows_tf32:
                torch.backends.cudnn.allow_tf32 = False
            if settings.as_reference:
                binding = problem.bind_reference(settings.device, settings.variant)
            else:
                defined = self.defined(entry, problem.entry_name(settings.operator), problem.entry_kind)
                binding = problem.bind(defined, settings.device, settings.variant, json.loads(sample_call))
            self.described = DescribedCalls(settings, binding, self.library)
            function = compiled(binding.function) if settings.compiles_reference else binding.function
        else:
            function = self.defined(entry, settings.function, "function")
            self.arguments = Arguments(settings, function, sample_call)
        watched = self.settings.forbidden and self.settings.on_host and not self.settings.interpret
        self.function = forbidden.watched(function, self.report_library_kernel) if watched else function

    def report_library_kernel(self, kernel: str) -> None:
        self.library.set_outcome(Outcome.LIBRARY_KERNEL, kernel)

    def prepare(self, description: bytes, call: Call, ranked_size: bool) -> None:
        try:
            self.untimed_calls.set(not (ranked_size or self.has_one_size) or self.settings.interpret)
            if self.described:
                self.described.lay_out(description, call, ranked_size)
            else:
                self.arguments.lay_out(description, call)
        except BaseException as error:
            self.fail(error)

    def invoke(self, may_end_early: bool) -> None:
        try:
            if self.described and self.described.returned:
                self.described.returned.call(self.function, self.described.values(), may_end_early)
            elif isinstance(self.function(*(self.described or self.arguments).values()), torch.Tensor | tuple):
                self.library.set_outcome(Outcome.DONE, RETURNED_A_TENSOR)
        except BaseException as error:
            # An entry for a benchmark's problem has no variant to decline. With no `forward`, it fails so.
            may_decline = not self.has_been_called and not (self.described and self.described.returned)
            if isinstance(error, NotImplementedError) and may_decline:
                self.library.set_outcome(Outcome.UNSUPPORTED, "")
            else:
                self.fail(error)
        self.has_been_called = True

    def finish_call(self) -> None:
        try:
            if self.described and self.described.returned:
                self.described.returned.finish_call()
        except BaseException as error:
            self.fail(error)

    def fail(self, error: BaseException) -> None:
        if isinstance(error, NotDefined):
            return self.library.set_outcome(Outcome.UNSUPPORTED, str(error))
        if isinstance(error, SignatureMismatch):
            return self.library.set_outcome(Outcome.FAILED, str(error))
        print(tracebacks.own_traceback(error), file=sys.stderr, end="")
        outcome = Outcome.OUT_OF_MEMORY if is_out_of_memory(error) else Outcome.FAILED
        advice = self.solution.advice_on(error) if self.solution else ""
        self.library.set_outcome(outcome, tracebacks.summary(error, self.settings.file) + advice)


def main(arguments: list[str]) -> None:
    """The arguments are the library's path, the device, the settings, the variant and the policy of confinement."""
    settings = Settings.parse(arguments[2])
    folder = tracebacks.entry_folder = os.getcwd()
    os.makedirs(".tmp", exist_ok=True)
    # Triton has noted the fork server's home folder.
    os.environ.update(HOME=folder, TRITON_HOME=folder, TMPDIR=os.path.join(folder, ".tmp"))
    os.environ.update(extensions.architecture_variables(settings.architecture))
    if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        os.environ["CONDA_PREFIX"] = sys.prefix  # where conda's builds of PyTorch look for their headers
    tempfile.tempdir = None
    standard_library.adapt()
    sys.argv = [settings.file]
    sys.path.insert(0, folder)
    # Unbuffered, since what was printed just before a crash is what helps most.
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.FileIO(number, "w", closefd=False), "utf-8", "backslashreplace", write_through=True)
        for number in (1, 2)
    )
    if settings.on_host:
        reuse_freed_memory()
    if settings.import_only and not settings.on_host:
        yield_to_measurements()  # on the host, none is made meanwhile

    library = Library(arguments[0])
    runner = Runner(library, settings)
    library.serve(arguments[1:], runner.load, runner.prepare, runner.invoke, runner.finish_call)
