"""What the judge answers."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any


class JudgeError(Exception):
    """The judge could not be started, has ended, or refuses a request. A submission's own faults are verdicts."""


@dataclass(frozen=True)
class Result:
    verdict: str  # "accepted", "wrong_answer", "compile_error" and so on; "error" for a request that was refused
    reason: str
    speedup: float | None = None  # over the reference; None unless accepted and timed
    cached: bool = False
    id: Any = None  # the request's, if it had one
    log: str = field(default="", repr=False)  # what the compiler and the submission printed
    entry: dict[str, Any] = field(default_factory=dict, repr=False)
    profile: dict[str, Any] | None = field(default=None, repr=False)  # these two with mode="profile"
    assembly: str = field(default="", repr=False)
    sanitizer: dict[str, Any] | None = field(default=None, repr=False)  # with sanitize=True

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    @property
    def was_judged(self) -> bool:
        """If not, the verdict is the judge's failure or the problem's, and says nothing about the submission."""
        return self.verdict not in ("error", "judge_error", "skipped")

    @property
    def error(self) -> str | None:
        """Why the request was refused, if it was."""
        return self.reason if self.verdict == "error" else None

    @staticmethod
    def of_reply(reply: dict[str, Any], request_id: Any) -> "Result":
        if "error" in reply:
            return Result("error", re.sub(r"^line \d+: ", "", reply["error"]), id=request_id)
        return Result(
            reply["verdict"],
            reply["reason"],
            reply["speedup"],
            reply["cached"],
            request_id,
            reply["log"],
            reply["entry"],
            reply.get("profile"),
            reply.get("assembly", ""),
            reply.get("sanitizer"),
        )


class InterruptibleCondition(threading.Condition):
    """A plain one's __enter__ and __exit__ are Python code, in which Ctrl-C can leave the lock held for good."""

    def __init__(self) -> None:
        self._own_lock = threading.RLock()
        super().__init__(self._own_lock)

    __enter__: Any = property(lambda self: self._own_lock.__enter__)
    __exit__: Any = property(lambda self: self._own_lock.__exit__)


class PendingResult(Future[Result]):
    """Its callbacks may wait for other results, since they do not run in the thread that reads those."""

    def __init__(self) -> None:
        super().__init__()
        self._condition = InterruptibleCondition()
        self.set_running_or_notify_cancel()
        self._process_id = os.getpid()

    def add_done_callback(self, callback: Callable[[Future[Result]], object]) -> None:
        if self.done():
            return super().add_done_callback(callback)
        super().add_done_callback(
            lambda future: threading.Thread(target=callback, args=[future], daemon=False).start()
        )

    def result(self, timeout: float | None = None) -> Result:
        self._require_own_process()
        return super().result(timeout)

    def exception(self, timeout: float | None = None) -> BaseException | None:
        self._require_own_process()
        return super().exception(timeout)

    def _require_own_process(self) -> None:
        if self._process_id != os.getpid() and not self.done():
            raise JudgeError("the request was sent before a fork, and its result goes to the process that sent it")
