"""The runner's C++ half, which confines this process, talks to the referee and keeps the time.

harness/runner/python/library.cpp is the other side.
"""

import ctypes
import enum
import functools
import os
from collections.abc import Callable

from opjudge_tasks.layout import Place


class Outcome(enum.IntEnum):
    """Of a callback. The numbers are those of Report::Kind."""

    LOADED = 1
    UNSUPPORTED = 2
    DONE = 3
    FAILED = 4
    OUT_OF_MEMORY = 5
    LIBRARY_KERNEL = 6


class Call(ctypes.Structure):
    _fields_ = [
        ("buffers", ctypes.c_size_t * 64),
        ("parameters", ctypes.c_int64 * 8),
        ("scalars", ctypes.c_double * 8),
    ]


Load = ctypes.CFUNCTYPE(None, ctypes.c_char_p)
Prepare = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.POINTER(Call), ctypes.c_bool)
Invoke = ctypes.CFUNCTYPE(None, ctypes.c_bool)
Finish = ctypes.CFUNCTYPE(None)


class Library:
    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)

    def serve(
        self,
        arguments: list[str],
        load: Callable[[bytes], None],
        prepare: Callable[[bytes, Call, bool], None],
        invoke: Callable[[bool], None],
        finish_call: Callable[[], None],
    ) -> None:
        """Ends the process when the referee is done."""
        vector = (ctypes.c_char_p * len(arguments))(*map(os.fsencode, arguments))
        self._library.opjudge_serve(
            len(arguments),
            vector,
            Load(load),
            Prepare(lambda description, call, ranked_size: prepare(description, call.contents, ranked_size)),
            Invoke(invoke),
            Finish(finish_call),
        )

    def set_outcome(self, outcome: Outcome, text: str) -> None:
        """Of the callback in progress, which has otherwise succeeded."""
        self._library.opjudge_set_outcome(int(outcome), text.encode(errors="replace"))

    def announce_outputs(self) -> None:
        """The referee's clock then runs until it has been told of them."""
        self._library.opjudge_announce_returned()

    def teller_of_outputs(self, account: str, places: list[Place]) -> Callable[[], object]:
        """A function that tells the referee what the call has returned, and where."""
        numbers = [number for place in places for number in place]
        fields = (ctypes.c_uint64 * len(numbers))(*numbers)
        return functools.partial(self._library.opjudge_set_returned, account.encode(), fields, len(places))

    def wait_for_a_long_call(self) -> None:
        """Returns every 100 ms of a call."""
        self._library.opjudge_wait_for_a_long_call()

    def report_compiling(self, compiling: bool) -> None:
        self._library.opjudge_report_compiling(compiling)
