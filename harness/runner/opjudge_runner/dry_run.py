"""Gets an entry to build its extensions in the build step, even if it waits for its constructor or its first call.

A runner would build them anew in every judging, and hold a place on the GPU meanwhile. So a process of its own
runs the entry on tensors that have no data. However that ends, only its builds are kept.
"""

import contextlib
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

from opjudge_runner import extensions, tracebacks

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


@contextlib.contextmanager
def no_alarm() -> Iterator[None]:
    with building:
        signal.alarm(0)
        try:
            yield
        finally:
            signal.alarm(SECONDS_BETWEEN_BUILDS)


def run(use_entry: Callable[[], object], on_host: bool, architecture: str) -> None:
    extensions.around_each_build(no_alarm)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.alarm(SECONDS_BETWEEN_BUILDS)
    if not on_host:
        pretend_to_have_gpu(architecture)
    # A weight with no data cannot be converted, as by `self.half()`.
    torch.nn.Module._apply = lambda module, *_, **__: module
    try:
        with FakeTensorMode(allow_non_fake_inputs=True), torch.no_grad():
            use_entry()
    finally:
        building.acquire()  # as another of its threads may be
