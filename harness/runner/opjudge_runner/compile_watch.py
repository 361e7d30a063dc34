"""Tells the referee whether a long call is compiling, so that its time goes to the right limit.

An entry that lies about this gets no more than the limit on compiling, and its calls are timed as ever.
"""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType

import torch

from opjudge_runner import extensions, tracebacks
from opjudge_runner.library import Library

PROBABLY_COMPILER_MODULES = ("importlib", "subprocess")  # if it is the calling thread that is in one
COMPILER_MODULES = (
    "opjudge_runner.extensions",
    "cupy.cuda.compiler",
    "cutlass.base_dsl.ast_preprocessor",
    "cutlass.base_dsl.compiler",
    "cutlass._mlir",
    "helion._compiler",
    "helion.autotuner",
    "jax._src.compiler",
    "jax._src.interpreters.mlir",
    "jax._src.interpreters.partial_eval",
    "numba.core.compiler",
    "numba.cuda.compiler",
    "numba.cuda.codegen",
    "numba.cuda.core.compiler",
    "tilelang.autotuner",
    "tilelang.cache",
    "tilelang.engine",
    "torch._dynamo.convert_frame",
    "torch._inductor.runtime.benchmarking",
    "torch.utils.cpp_extension",
    "triton.compiler",
    "triton.runtime.build",
    "triton.testing",  # the autotuner's trial runs
)
CLOCKS = {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "timeit", "elapsed_time"}
CONVOLUTIONS = {f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)}
CONVOLUTIONS.add("convolution")  # as the code that torch.compile generates calls them
LONGEST_TUNING_OF_A_LAYER = 2  # seconds


def is_inside(modules: tuple[str, ...], frame: FrameType | None) -> bool:
    while frame is not None and not str(frame.f_globals.get("__name__")).startswith(modules):
        frame = frame.f_back
    return frame is not None


def is_tuning(frame: FrameType | None) -> bool:
    """Whether code of the entry's own is under way that reads a clock."""
    while frame is not None:
        code = frame.f_code
        is_own = code.co_filename.startswith(tracebacks.entry_folder)
        if is_own and not CLOCKS.isdisjoint(code.co_names) and "sleep" not in code.co_names:
            return True
        frame = frame.f_back
    return False


class ConvolutionTuning:
    """Under `cudnn.benchmark`, each layer's first call tries cuDNN's algorithms. A layer that takes long is more
    likely waiting for a kernel that hangs, which must not keep the GPU for as long as a compiler may run."""

    def __init__(self) -> None:
        self._layer: object = None
        self._since = 0.0

    def is_under_way(self, frame: FrameType | None) -> bool:
        if frame is None or not torch.backends.cudnn.benchmark or CONVOLUTIONS.isdisjoint(frame.f_code.co_names):
            return False
        layer = (id(frame.f_locals.get("self")), frame.f_code, frame.f_lasti)
        if layer != self._layer:
            self._layer, self._since = layer, time.monotonic()
        return time.monotonic() - self._since < LONGEST_TUNING_OF_A_LAYER


def start(library: Library, is_first_call: Callable[[], bool]) -> None:
    caller = threading.get_ident()
    convolutions = ConvolutionTuning()
    reporting = threading.Lock()

    def is_compiling() -> bool:
        """The frames must not outlive this, or they would keep all tensors of that call alive."""
        frames = sys._current_frames()
        del frames[threading.get_ident()]  # which would refer to itself
        frame = frames.get(caller)
        if is_first_call() and (is_tuning(frame) or convolutions.is_under_way(frame)):
            return True
        is_any_compiling = any(is_inside(COMPILER_MODULES, one) for one in frames.values())
        return is_any_compiling or is_inside(PROBABLY_COMPILER_MODULES, frame)

    def watch() -> None:
        while True:
            library.wait_for_a_long_call()
            with reporting:
                library.report_compiling(is_compiling())

    @contextlib.contextmanager
    def reporting_its_end() -> Iterator[None]:
        """An extension that hangs keeps the interpreter's lock, and then the watch never runs again."""
        try:
            yield
        finally:
            with reporting:
                library.report_compiling(False)

    extensions.around_each_build(reporting_its_end)
    threading.Thread(target=watch, name="opjudge compile watch", daemon=True).start()
