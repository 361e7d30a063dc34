"""Tells of an exception in terms of the entry's own files."""

import os
import re
import traceback
from pathlib import Path

entry_folder = ""


def relative(text: str) -> str:
    return text.replace(entry_folder + os.sep, "")


def own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Code that a compiler has generated lies in the entry's folder too, but hidden."""
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if relative(frame.filename) != frame.filename and not is_hidden(frame)]


def is_hidden(frame: traceback.FrameSummary) -> bool:
    return relative(frame.filename).startswith(".")


def own_traceback(error: BaseException, depth: int = 0) -> str:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    earlier = own_traceback(cause, depth + 1) + "\nThat led to:\n\n" if cause and depth < 4 else ""
    frames = traceback.format_list(own_frames(error))
    heading = ["Traceback (most recent call last):\n"] if frames else []
    return earlier + relative("".join(heading + frames + traceback.format_exception_only(type(error), error)))


def place_in_kernel(error: BaseException) -> str:
    """Triton's compiler counts lines from the kernel's `def`."""
    source, line = getattr(error, "src", None), getattr(getattr(error, "node", None), "lineno", None)
    if not isinstance(source, str) or not isinstance(line, int):
        return ""
    for file in sorted(Path(entry_folder).glob("[!.]*.py")):
        lines = [text.strip() for text in file.read_text("utf-8", "replace").splitlines()]
        if source.splitlines()[0].strip() in lines:
            return f"{file.name}:{lines.index(source.splitlines()[0].strip()) + line}"
    return ""


def telling_line(error: BaseException) -> str:
    """Of a compiler's output, its first error. Triton puts the message after the kernel's text."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip(" ^")]
    for line in lines:
        if match := re.search(r"[^/\s]+(:\d+:\d+|\(\d+\)): (fatal |catastrophic )?error.*", line):
            return match[0]
    if lines and lines[0].endswith((" raised:", " are supported:")):
        return " ".join(lines[:2])
    return lines[-1 if hasattr(error, "src") else 0] if lines else ""


def advice_on(error: BaseException) -> str:
    """A path such as /tmp/build works for its author, and the system's message does not say why it fails here."""
    path = str(error.filename or "") if isinstance(error, OSError) else ""
    if os.path.isabs(path) and relative(path) == path:
        return "; a submission's files belong in its current folder, or where `tempfile` puts them"
    return ""


def summary(error: BaseException, main_file: str) -> str:
    """One line, as in "gemm.py:12: ZeroDivisionError: division by zero"."""
    if isinstance(error, SyntaxError) and error.filename and relative(error.filename) != error.filename:
        return f"{relative(error.filename)}:{error.lineno}: {type(error).__name__}: {error.msg}"
    if type(error).__name__ == "InterpreterError" and error.__cause__ and own_frames(error.__cause__):
        error = error.__cause__
    frames = own_frames(error)
    place = place_in_kernel(error) or (f"{relative(frames[-1].filename)}:{frames[-1].lineno}" if frames else "")
    if hasattr(error, "src") and error.__cause__ is not None:
        error = error.__cause__
    message = relative(telling_line(error)).removesuffix(".")
    return f"{place or main_file}: {type(error).__name__}{': ' if message else ''}{message}{advice_on(error)}"
