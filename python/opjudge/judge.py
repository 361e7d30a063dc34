"""A judge for one process's requests."""

import json
import os
import shutil
import uuid
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from opjudge.asking import Path, TakesRequests
from opjudge.connection import Connection, Request
from opjudge.result import JudgeError, PendingResult, Result

LONGEST_REQUEST = (64 << 20) - 32  # bytes, without its id

connections: weakref.WeakSet[Connection] = weakref.WeakSet()
unpickled: dict[str, "Judge"] = {}  # by the original's token, so that a worker's tasks share one warm judge


def restart_after_fork() -> None:
    for connection in connections:
        connection.restart_after_fork()


os.register_at_fork(after_in_child=restart_after_fork)


def flags_of(keywords: Mapping[str, Any]) -> list[str]:
    flags = []
    for keyword, given in keywords.items():
        name = "--" + keyword.replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is True:
                flags.append(name)
            elif value is not None and value is not False:
                flags.append(f"{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return flags


def find_program(program: Path | Sequence[Path] | None) -> list[str]:
    words = program if isinstance(program, list | tuple) else [program or os.environ.get("OPJUDGE") or "opjudge"]
    first, *rest = map(str, words)
    found = shutil.which(first)
    if found is None:
        raise JudgeError(f"{first} was not found; install opjudge, or name it in $OPJUDGE or Judge(program=)")
    return [os.path.abspath(found), *rest]


def fields_of(request: Mapping[str, Any], is_local: bool) -> bytes:
    """Raises TypeError or ValueError for what cannot be sent."""
    sent = {"team": None, **request}
    sent.pop("id", None)
    for key in ("file", "problem"):
        path = sent.get(key)
        if isinstance(path, str | os.PathLike):
            sent[key] = os.path.abspath(path) if is_local else os.fspath(path)
    text = json.dumps(sent, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    if len(text) > LONGEST_REQUEST:
        raise ValueError("the request is longer than 64 MiB")
    return text.removeprefix(b"{")


def judge_of_this_process(token: str, program: Any, flags: dict[str, Any], folder: str) -> "Judge":
    judge = unpickled.get(token)
    if judge is None or judge._is_closed:
        judge = unpickled[token] = Judge.__new__(Judge)
        judge._set_up(token, program, flags, folder if os.path.isdir(folder) else os.getcwd())
    return judge


class Judge(TakesRequests):
    """Its keywords are the flags of `opjudge batch`, as in Judge(suite="smoke", time_limit="2s", force=True).

    `program` may be a command that ends up running opjudge, such as ["ssh", "gpu1", "opjudge"]. Threads may share
    a judge. After a fork, or unpickled, it is a judge of the other process's own.
    """

    def __init__(self, *, program: Path | Sequence[Path] | None = None, **flags: Any) -> None:
        self._set_up(uuid.uuid4().hex, program, flags, os.getcwd())
        self._connection.start()

    def _set_up(self, token: str, program: Any, flags: dict[str, Any], folder: str) -> None:
        self._arguments = (token, program, flags, folder)
        words = find_program(program)
        self._is_local = len(words) == 1
        self._is_closed = False
        self._connection = Connection([*words, "batch", *flags_of(flags)], folder)
        connections.add(self._connection)
        weakref.finalize(self, self._connection.close)

    def __reduce__(self) -> tuple[Any, ...]:
        return judge_of_this_process, self._arguments

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._connection.close(kill=kind is not None)
        self.close()

    def submit(self, request: Mapping[str, Any]) -> Future[Result]:
        result = PendingResult()
        request_id = request.get("id") if isinstance(request, Mapping) else None
        try:
            fields = fields_of(request, self._is_local)
        except (TypeError, ValueError) as error:
            result.set_result(Result("error", str(error), id=request_id))
        else:
            self._connection.send(Request(fields, request_id, result))
        return result

    def close(self) -> None:
        """Waits for the requests that were sent, and ends the judge."""
        self._is_closed = True
        self._connection.close()
        self._connection.wait_until_ended()
