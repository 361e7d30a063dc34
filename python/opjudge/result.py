"""What the judge answers."""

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

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    @property
    def error(self) -> str | None:
        """Why the request was refused, if it was."""
        return self.reason if self.verdict == "error" else None

    @staticmethod
    def of_reply(reply: dict[str, Any], request_id: Any) -> "Result":
        if "error" in reply:
            return Result("error", reply["error"], id=request_id)
        return Result(
            reply["verdict"],
            reply["reason"],
            reply["speedup"],
            reply["cached"],
            request_id,
            reply["log"],
            reply["entry"],
        )
