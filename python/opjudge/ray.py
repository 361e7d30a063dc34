"""A judge on each node of a Ray cluster. Nothing else in the package needs Ray."""

import contextlib
import dataclasses
import hashlib
import itertools
import os
import pathlib
import threading
import uuid
from collections.abc import Mapping
from concurrent import futures
from concurrent.futures import Future
from typing import Any

import ray
from ray.exceptions import RayError

from opjudge.asking import TakesRequests
from opjudge.judge import fields_of
from opjudge.ray_actors import Dispatcher, cause_of, on_node
from opjudge.result import JudgeError, PendingResult, Result


def with_texts_for_files(request: Mapping[str, Any]) -> dict[str, Any]:
    """The nodes share no files with the caller. A problem that is a folder must be on each of them."""
    sent = {key: value for key, value in request.items() if value is not None}
    if file := sent.pop("file", None):
        sent |= {"name": os.path.basename(file), "source": pathlib.Path(file).read_text("utf-8-sig", "replace")}
    problem = sent.get("problem")
    if problem and os.fspath(problem).endswith(".py") and os.path.isfile(problem):
        sent["problem_source"] = pathlib.Path(sent.pop("problem")).read_text("utf-8-sig", "replace")
    return sent


def problem_of(request: Mapping[str, Any]) -> str:
    named = (
        request.get("problem_source") or request.get("problem") or request.get("operator") or request.get("name")
    )
    return hashlib.sha256(str(named).encode(errors="replace")).hexdigest()


class Cluster(TakesRequests):
    """Its keywords are those of Judge, and paths in them are the nodes'. Ray's tasks and actors that are passed it
    share its judges."""

    def __init__(self, **flags: Any) -> None:
        if not ray.is_initialized():
            ray.init(address="auto")
        here = on_node(ray.get_runtime_context().get_node_id())
        self._set_up(ray.remote(Dispatcher).options(**here).remote(flags), is_owner=True)
        try:
            ray.get(self._dispatcher.start.remote())
        except RayError as error:
            ray.kill(self._dispatcher)
            raise JudgeError(cause_of(error)) from None

    def _set_up(self, dispatcher: Any, is_owner: bool) -> None:
        self._dispatcher = dispatcher
        self._is_owner = is_owner
        self._is_closed = False
        self._process_id = os.getpid()
        self._name = uuid.uuid4().hex
        self._numbers = itertools.count()
        self._lock = threading.Lock()  # guards the rest, and _is_closed
        self._waiting: dict[int, tuple[Any, PendingResult]] = {}  # with the caller's id, by number
        self._unsent: list[tuple[int, dict[str, Any], str]] = []
        self._is_sending = False

    def __getstate__(self) -> dict[str, Any]:
        return {"dispatcher": self._dispatcher}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set_up(state["dispatcher"], is_owner=False)

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._close(waits=kind is None)

    def submit(self, request: Mapping[str, Any]) -> Future[Result]:
        if self._process_id != os.getpid():
            raise JudgeError("Ray cannot be used after a fork; pass the cluster to a task or an actor of Ray's")
        result = PendingResult()
        request_id = request.get("id") if isinstance(request, Mapping) else None
        try:
            sent = with_texts_for_files(request)
            sent.pop("id", None)
            fields_of(sent, is_local=False)
        except (AttributeError, TypeError, ValueError, OSError) as error:
            result.set_result(Result("error", str(error), id=request_id))
            return result

        problem = problem_of(sent)
        with self._lock:
            if self._is_closed:
                raise JudgeError("the cluster is closed")
            number = next(self._numbers)
            if not self._waiting:
                threading.Thread(target=self._receive, name="opjudge results", daemon=True).start()
            self._waiting[number] = request_id, result
            self._unsent.append((number, sent, problem))
            if not self._is_sending:
                self._is_sending = True
                threading.Thread(target=self._send, name="opjudge requests", daemon=True).start()
        return result

    def _send(self) -> None:
        while True:
            with self._lock:
                requests, self._unsent = self._unsent, []
                self._is_sending = bool(requests)
            if not requests:
                return
            with contextlib.suppress(Exception):  # the dispatcher has gone, which _receive() finds too
                ray.get(self._dispatcher.take.remote(self._name, requests))

    def _receive(self) -> None:
        """Until no request waits."""
        while True:
            try:
                answers = ray.get(self._dispatcher.answers.remote(self._name))
            except Exception as error:
                with self._lock:
                    answers = [(number, JudgeError(cause_of(error))) for number in self._waiting]
            with self._lock:
                done = [(*self._waiting.pop(number), answer) for number, answer in answers]
                is_last = not self._waiting
            for request_id, result, answer in done:
                if isinstance(answer, JudgeError):
                    result.set_exception(answer)
                else:
                    result.set_result(dataclasses.replace(answer, id=request_id))
            if is_last:
                return

    def close(self) -> None:
        """Waits for the requests that were sent. In the process that made it, it then frees the nodes."""
        self._close(waits=True)

    def _close(self, waits: bool) -> None:
        with self._lock:
            was_closed, self._is_closed = self._is_closed, True
            waiting = [result for _, result in self._waiting.values()]
        if waits:
            futures.wait(waiting)
        if self._is_owner and not was_closed:
            ray.kill(self._dispatcher)  # its judges end with it
