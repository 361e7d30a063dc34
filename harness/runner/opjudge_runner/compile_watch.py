"""Tells the referee whether a long call is compiling, so that its time goes to the right limit.

An entry that lies about this gets no more than the limit on compiling, and its calls are timed as ever.
"""

import sys
import threading
from types import FrameType

from opjudge_runner.library import Library

COMPILER_MODULES = (
    "importlib",
    "subprocess",
    "opjudge_runner.extensions",
    "cupy.cuda.compiler",
    "numba.core.compiler",
    "numba.cuda.compiler",
    "numba.cuda.codegen",
    "numba.cuda.core.compiler",
    "torch._dynamo.convert_frame",
    "torch._inductor.runtime.benchmarking",
    "torch.utils.cpp_extension",
    "triton.compiler",
    "triton.runtime.build",
    "triton.testing",  # the autotuner's trial runs
)


def is_compiling(frame: FrameType | None) -> bool:
    while frame is not None and not str(frame.f_globals.get("__name__")).startswith(COMPILER_MODULES):
        frame = frame.f_back
    return frame is not None


def start(library: Library) -> None:
    caller = threading.get_ident()

    def watch() -> None:
        while True:
            library.wait_for_a_long_call()
            library.report_compiling(is_compiling(sys._current_frames().get(caller)))

    threading.Thread(target=watch, name="opjudge compile watch", daemon=True).start()
