"""A reward function with verl's interface."""

import json
import os
import threading
from typing import Any

from opjudge import Judge, JudgeError, Result
from opjudge.asking import TakesRequests

REWARD_FOR_RIGHT = 0.3  # before its speed-up is added

judges: dict[str, Judge] = {}  # by their flags
starting: dict[int, threading.Lock] = {}  # by process, since a fork may copy a lock while it is held


def judge_with(flags: dict[str, Any]) -> Judge:
    key = json.dumps(flags, sort_keys=True, default=str)
    with starting.setdefault(os.getpid(), threading.Lock()):
        if key not in judges:
            judges[key] = Judge(**flags)
        return judges[key]


def reference_failure(result: Result) -> str:
    return next((one for one in result.entry.get("warnings", []) if one.startswith("There is no speed-up")), "")


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: dict[str, Any] | None = None,
    judge_flags: dict[str, Any] | None = None,
    judge: TakesRequests | None = None,
    **_: Any,
) -> float:
    """`solution_str` is a model's whole answer, and `ground_truth` the problem's text. Raises JudgeError where the
    failure is not the answer's, so that nothing is learned from it."""
    asked = judge or judge_with(dict(judge_flags or {}))
    result = asked.run(problem_source=ground_truth, completion=solution_str)
    if not result.was_judged:
        raise JudgeError(f"{result.verdict}: {result.reason}")
    if result.accepted and result.speedup is None and (warning := reference_failure(result)):
        raise JudgeError(warning)
    return REWARD_FOR_RIGHT + (result.speedup or 0) if result.accepted else 0.0
