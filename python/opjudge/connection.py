"""The process of `opjudge batch`, and the requests that wait for it.

One thread writes requests and one reads replies, so that no caller waits on a pipe.
"""

import contextlib
import json
import os
import queue
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from typing import Any

from opjudge.result import InterruptibleCondition, JudgeError, PendingResult, Result

MOST_TRIES = 2  # of a request whose process has died under it


@dataclass
class Request:
    fields: bytes  # a JSON object without its opening brace and its id
    id: Any
    result: PendingResult
    tries: int = 0


class Process:
    """One life of the command. A request's id there is the number of its line, which a refusal names too."""

    def __init__(self, command: list[str], folder: str) -> None:
        self.waiting: dict[int, Request] = {}
        self._lines_sent = 0
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._errors = tempfile.TemporaryFile("a+b", buffering=0)
        try:
            # In a session of its own, which the terminal's Ctrl-C does not reach.
            self._child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise JudgeError(f"{command[0]} could not be started: {error}") from error
        assert self._child.stdin is not None and self._child.stdout is not None
        self._input, self.output = self._child.stdin, self._child.stdout
        threading.Thread(target=self._write_lines, name="opjudge requests", daemon=True).start()

    def send(self, request: Request) -> None:
        request.tries += 1
        self._lines_sent += 1
        self.waiting[self._lines_sent] = request
        self._lines.put(b'{"id": %d, %s\n' % (self._lines_sent, request.fields))

    def end_input(self) -> None:
        self._lines.put(None)

    def kill(self) -> None:
        self._child.kill()

    def wait(self) -> str:
        """Returns a sentence on how it ended."""
        self.end_input()
        status = self._child.wait()
        with self._errors as errors:
            errors.seek(max(errors.seek(0, os.SEEK_END) - 2000, 0))
            last_words = errors.read().decode(errors="replace").strip()
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return f"opjudge {ending}: {last_words}" if last_words else f"opjudge {ending}"

    def disown(self) -> None:
        """After a fork. While this process held the pipes, the command would never see the end of its input."""
        with open(os.devnull, "r+b") as nothing:
            for pipe in (self._input, self.output):
                if not pipe.closed:
                    os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
        self._child.returncode = 0

    def _write_lines(self) -> None:
        with contextlib.suppress(BrokenPipeError), self._input:  # the reader says why it has ended
            while (line := self._lines.get()) is not None:
                rest = memoryview(line)
                while rest:
                    rest = rest[self._input.write(rest) :]


def number_and_reply(line: bytes) -> tuple[int | None, dict[str, Any]]:
    """No number for what is no reply, such as a login's greeting."""
    try:
        reply = json.loads(line)
        number = reply["id"] or int(reply["error"].removeprefix("line ").partition(":")[0])
        return (number, reply) if isinstance(number, int) else (None, {})
    except (ValueError, TypeError, KeyError, AttributeError):
        return None, {}


class Connection:
    """Starts the command when it is needed, and again if it has died."""

    def __init__(self, command: list[str], folder: str) -> None:
        self._command = command
        self._folder = folder
        self._changed = InterruptibleCondition()  # guards the next two, and the process's waiting requests
        self._process: Process | None = None
        self._is_closed = False

    def start(self) -> None:
        with self._changed:
            self._running_process()

    def send(self, request: Request) -> None:
        with self._changed:
            if self._is_closed:
                raise JudgeError("the judge is closed")
            self._running_process().send(request)

    def close(self, kill: bool = False) -> None:
        """The command ends once it has answered all."""
        with self._changed:
            self._is_closed = True
            if self._process is None:
                return
            self._process.end_input()
            if kill:
                for request in self._process.waiting.values():
                    request.tries = MOST_TRIES
                self._process.kill()

    def wait_until_ended(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._process is None)

    def restart_after_fork(self) -> None:
        self._changed = InterruptibleCondition()
        if self._process is not None:
            self._process.disown()
        self._process = None

    def _running_process(self) -> Process:
        if self._process is None:
            self._process = Process(self._command, self._folder)
            threading.Thread(target=self._read, args=[self._process], name="opjudge replies", daemon=True).start()
        return self._process

    def _read(self, process: Process) -> None:
        # A buffered file has a lock, which a fork would copy while it is held.
        with process.output as output:
            unfinished = bytearray()
            while piece := output.read(1 << 16):
                unfinished += piece
                if b"\n" in piece:
                    *lines, unfinished = unfinished.split(b"\n")
                    for line in lines:
                        self._take_reply(process, bytes(line))
        self._go_on_without(process, process.wait())

    def _take_reply(self, process: Process, line: bytes) -> None:
        number, reply = number_and_reply(line)
        with self._changed:
            request = process.waiting.pop(number, None) if number is not None else None
        if request is None:
            return
        try:
            request.result.set_result(Result.of_reply(reply, request.id))
        except KeyError as key:
            request.result.set_exception(JudgeError(f"the judge's reply has no {key}"))

    def _go_on_without(self, process: Process, ending: str) -> None:
        with self._changed:
            self._process = None
            for request in process.waiting.values():
                try:
                    if request.tries >= MOST_TRIES:
                        raise JudgeError(ending)
                    self._running_process().send(request)
                except JudgeError as error:
                    request.result.set_exception(error)
            if self._is_closed:
                self.close()
            self._changed.notify_all()
