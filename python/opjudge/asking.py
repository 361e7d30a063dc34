"""The ways of asking for results, which a judge and a cluster of them share."""

import abc
import asyncio
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any

from opjudge.result import JudgeError, Result

Path = str | os.PathLike[str]

MOST_AHEAD = 1024  # requests of one map() that are sent before the first of them is yielded


def unless_refused(result: Result) -> Result:
    if result.error is not None:
        raise JudgeError(result.error)
    return result


class TakesRequests(abc.ABC):
    @abc.abstractmethod
    def submit(self, request: Mapping[str, Any]) -> Future[Result]:
        """Returns at once. Each of the future's callbacks runs in a thread of its own."""

    def run(self, file: Path | None = None, **request: Any) -> Result:
        """Judges one submission. The keywords are a request's keys. Raises JudgeError if it is refused."""
        return unless_refused(self.submit({"file": file, **request}).result())

    async def arun(self, file: Path | None = None, **request: Any) -> Result:
        """As run(), for asyncio."""
        return unless_refused(await asyncio.wrap_future(self.submit({"file": file, **request})))

    def map(self, requests: Iterable[Mapping[str, Any]]) -> Iterator[Result]:
        """Judges many side by side, and yields their results in order. A refused one has the verdict "error"."""
        ahead: deque[Future[Result]] = deque()
        for request in requests:
            ahead.append(self.submit(request))
            while ahead and (ahead[0].done() or len(ahead) >= MOST_AHEAD):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
