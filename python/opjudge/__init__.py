"""Judges GPU kernels from Python, through one warm `opjudge batch`."""

from opjudge.judge import Judge
from opjudge.result import JudgeError, Result
from opjudge.summary import summarize

__all__ = ["Judge", "JudgeError", "Result", "summarize"]
