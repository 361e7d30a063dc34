"""Gets an entry to build its extensions in the build step, even if it waits for its constructor or its first call.

A runner would build them anew in every judging, and hold a place on the GPU meanwhile. So a process of its own
runs the entry on tensors that have no data. However that ends, only its builds are kept.
"""

import re
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from opjudge_runner import tracebacks

SECONDS_BETWEEN_BUILDS = 10  # after that the entry is taken to hang
building = threading.RLock()


def answer_the_entry(question: str, answer: object) -> None:
    """Replaces a function of torch.cuda. PyTorch's own code must still learn that there is no GPU."""
    real = getattr(torch.cuda, question)

    def function(*arguments: Any, **keywords: Any) -> object:
        is_entry = sys._getframe(1).f_code.co_filename.startswith(tracebacks.entry_folder)
        return answer if is_entry else real(*arguments, **keywords)

    setattr(torch.cuda, question, function)


def pretend_to_have_gpu(architecture: str) -> None:
    answer_the_entry("is_available", True)
    if match := re.match(r"sm_(\d+)(\d)", architecture):
        answer_the_entry("get_device_capability", (int(match[1]), int(match[2])))


def end_unless_building() -> None:
    from torch.utils import cpp_extension

    build = cpp_extension._jit_compile

    def build_with_no_alarm(*arguments: Any, **keywords: Any) -> Any:
        with building:
            signal.alarm(0)
            try:
                return build(*arguments, **keywords)
            finally:
                signal.alarm(SECONDS_BETWEEN_BUILDS)

    cpp_extension._jit_compile = build_with_no_alarm
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.alarm(SECONDS_BETWEEN_BUILDS)


def run(use_entry: Callable[[], object], on_host: bool, architecture: str) -> None:
    end_unless_building()
    if not on_host:
        pretend_to_have_gpu(architecture)
    # A weight with no data cannot be converted, as by `self.half()`.
    torch.nn.Module._apply = lambda module, *_, **__: module
    try:
        with FakeTensorMode(allow_non_fake_inputs=True), torch.no_grad():
            use_entry()
    finally:
        building.acquire()  # as another of its threads may be
