"""One `opjudge batch` process, and the requests that wait for it."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any

from opjudge.result import JudgeError, Result

Path = str | os.PathLike[str]

LONGEST_REQUEST = 64 << 20  # bytes; the command cannot find the id of a longer one
MOST_AHEAD = 1024  # requests of one map() that are sent before the first of them is yielded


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


def find_program(program: Path | None) -> str:
    wish = os.fspath(program or os.environ.get("OPJUDGE") or "opjudge")
    found = shutil.which(wish)
    if found is None:
        raise JudgeError(f"{wish} was not found; install opjudge, or name it in $OPJUDGE or Judge(program=)")
    return found


def line_of(request: Mapping[str, Any], number: int) -> bytes:
    """Raises TypeError or ValueError for a request that the command could not tell from the others."""
    sent: dict[str, Any] = {**request, "id": number}
    for key in ("file", "problem"):
        if isinstance(sent.get(key), str | os.PathLike):
            sent[key] = os.path.abspath(sent[key])
    for key, value in sent.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(item, str | int | None):
                raise TypeError(f"'{key}' cannot be a {type(item).__name__}")
    line = json.dumps(sent, ensure_ascii=False).encode(errors="replace")
    if len(line) > LONGEST_REQUEST:
        raise ValueError("the request is longer than 64 MiB")
    return line + b"\n"


class Judge:
    """Its keywords are the flags of `opjudge batch`, as in Judge(suite="smoke", time_limit="2s", force=True).

    Any number of threads may share one.
    """

    def __init__(self, *, program: Path | None = None, **flags: Any) -> None:
        command = [find_program(program), "batch", *flags_of(flags)]
        self._errors = tempfile.TemporaryFile("a+b")
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
        )
        self._numbers = itertools.count()
        self._sending = threading.Lock()
        self._guard = threading.Lock()  # of the next two
        self._waiting: dict[int, tuple[Future[Result], Any]] = {}
        self._ending: str | None = None
        self._reader = threading.Thread(target=self._read_replies, daemon=True)
        self._reader.start()

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            self._process.kill()
        self.close()

    def run(self, file: Path | None = None, **request: Any) -> Result:
        """Judges one submission. The keywords are a request's keys. Raises JudgeError if it is refused."""
        result = self.submit({"file": file, **request}).result()
        if result.error is not None:
            raise JudgeError(result.error)
        return result

    def map(self, requests: Iterable[Mapping[str, Any]]) -> Iterator[Result]:
        """Judges many side by side, and yields their results in order. A refused one has the verdict "error"."""
        ahead: deque[Future[Result]] = deque()
        for request in requests:
            ahead.append(self.submit(request))
            while ahead and (ahead[0].done() or len(ahead) >= MOST_AHEAD):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()

    def submit(self, request: Mapping[str, Any]) -> Future[Result]:
        """Returns once the judge has taken the request."""
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        number = next(self._numbers)
        try:
            line = line_of(request, number)
        except (TypeError, ValueError) as error:
            future.set_result(
                Result("error", str(error), id=request.get("id") if isinstance(request, Mapping) else None)
            )
            return future
        with self._guard:
            if self._ending is not None:
                raise JudgeError(self._ending)
            self._waiting[number] = (future, request.get("id"))
        assert self._process.stdin is not None
        # If the judge has ended, the reader says why.
        with self._sending, contextlib.suppress(BrokenPipeError, ValueError):
            self._process.stdin.write(line)
            self._process.stdin.flush()
        return future

    def close(self) -> None:
        """Waits for the requests that were sent, and ends the judge."""
        assert self._process.stdin is not None
        with self._sending, contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()
        self._reader.join()

    def _read_replies(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as replies:
            for line in replies:
                if not line.endswith(b"\n"):  # it was killed while writing
                    break
                reply = json.loads(line)
                with self._guard:
                    future, request_id = self._waiting.pop(reply["id"])
                future.set_result(Result.of_reply(reply, request_id))
        status = self._process.wait()
        with self._errors as errors:
            errors.seek(max(errors.seek(0, os.SEEK_END) - 2000, 0))
            last_words = errors.read().decode(errors="replace").strip()
        with self._guard:
            self._ending = f"opjudge ended with status {status}: {last_words}" if status else "the judge is closed"
            abandoned, self._waiting = self._waiting, {}
        for future, _ in abandoned.values():
            future.set_exception(JudgeError(self._ending))
