"""What opjudge knows of a problem before it is judged."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LARGEST_FILE = 16 << 20


class BadInput(Exception):
    """Its message begins with the file and the line."""


@dataclass
class ListedCase:
    arguments: list[tuple[str, str]]  # names and values; all of a problem's cases have the same names
    dataset: str = "given"


@dataclass
class Description:
    name: str
    path: Path  # that it is found at again
    folder: Path
    main: Path  # the file that defines it
    # Its texts, by the file name that each has beside an entry, as in "reference.py". If one changes, so may a
    # verdict, and the entries are due again.
    modules: dict[str, Path]
    summary: str
    statement: str
    interface: str
    variants: list[str]  # the first is judged unless another is asked for
    ranked: list[ListedCase]
    unranked: list[ListedCase] = field(default_factory=list)
    has_fixed_cases: bool = False  # their arguments only name them, so that no other values make a case
    closing: list[ListedCase] = field(default_factory=list)  # checked after all that are timed
    datasets: list[str] = field(default_factory=lambda: ["given"])
    optional_datasets: list[str] = field(default_factory=list)
    tolerance: dict[str, float] = field(default_factory=dict)
    languages: list[str] = field(default_factory=lambda: ["python"])  # `cpp` is a C function, and `json` a solution
    has_floor: bool = False  # as its Problem has it
    data_digest: str = ""  # of whatever else decides a verdict; see digest_of_files()
    other_files: list[Path] = field(default_factory=list)  # for a results folder to keep; starters are starter.*
    obstacle: str = ""  # a sentence on why it cannot be judged anywhere
    counts_in_fast_p: bool = False
    level: str = ""  # a run is scored over the levels in which it has an entry
    seconds_by: str = ""  # if its benchmark scores in seconds: by the `last` case, or the `mean` or `geom` of all
    run_files: str = ""  # a pattern for its entries' names in its benchmark's runs, whose group is the team
    details: dict[str, Any] = field(default_factory=dict)  # for the format's Problem; they make nothing due


def read_source(file: Path) -> str:
    if file.stat().st_size > LARGEST_FILE:
        raise BadInput(f"{file}: it is larger than 16 MiB")
    return file.read_text("utf-8-sig", "replace")


def digest_of_files(files: list[Path]) -> str:
    """A set's data may be many gigabytes, so a large file counts by its size and its start."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            digest.update(f"{file.stat().st_size} ".encode() + content.read(LARGEST_FILE))
    return digest.hexdigest() if files else ""


def defines(source: str, name: str) -> bool:
    """Whether a line begins by defining, assigning or importing that name. A file with a syntax error is still
    listed, and the referee tells of the error."""
    return bool(re.search(rf"^(?:(?:def|class|from) [^(:=#\n]*\b)?{name}\b", source, re.MULTILINE))


def folders_with(name: str, path: Path, depth: int = 4) -> list[Path]:
    """Those that hold something of that name: the folder itself, or else those down to that depth in it. Results
    folders, which keep copies of problems, and organizers' own operators are passed over."""
    if os.path.exists(path / name):
        return [path.resolve()]
    is_other = any(os.path.exists(path / mark) for mark in ("charter.yaml", "operator.yaml"))
    if depth == 0 or is_other or not os.path.isdir(path) or not os.access(path, os.R_OK):
        return []
    return [found for child in visible_children(path) for found in folders_with(name, child, depth - 1)]


def problem_folders(main_file: str, path: Path) -> list[Path]:
    """Of problems that are a folder with that file. The path may also be the file itself."""
    return folders_with(main_file, path.parent, 0) if path.name == main_file else folders_with(main_file, path)


def visible_children(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if not child.name.startswith("."))
