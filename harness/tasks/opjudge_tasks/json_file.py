"""Reads JSON, and tells of a mistake in it by its file and its key."""

from __future__ import annotations

import collections
import json
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opjudge_tasks.description import BadInput, read_source

LARGEST_COUNT = 2**48


@dataclass(frozen=True)
class Node:
    value: Any
    place: str  # the file, and the line if each holds a value
    key: str = ""

    def mistake(self, cause: str) -> BadInput:
        return BadInput(f"{self.place}: {repr(self.key) if self.key else 'it'} {cause}")

    def _must_be(self, holds: bool, kind: str) -> Any:
        if not holds:
            shown = (
                "an object" if isinstance(self.value, dict) else "a list" if isinstance(self.value, list) else ""
            )
            shown = shown or json.dumps(self.value)[:60]
            raise self.mistake(f"must be {kind}, and is {shown}")
        return self.value

    def _child(self, name: str) -> Node:
        return Node(self.value[name], self.place, f"{self.key}.{name}" if self.key else name)

    def entries(self) -> dict[str, Node]:
        return {name: self._child(name) for name in self._must_be(isinstance(self.value, dict), "an object")}

    def items(self) -> list[Node]:
        values = self._must_be(isinstance(self.value, list), "a list")
        return [Node(value, self.place, f"{self.key}[{index}]") for index, value in enumerate(values)]

    def find(self, name: str) -> Node | None:
        """None also where it is null."""
        is_there = self._must_be(isinstance(self.value, dict), "an object").get(name) is not None
        return self._child(name) if is_there else None

    def __getitem__(self, name: str) -> Node:
        if name not in self._must_be(isinstance(self.value, dict), "an object"):
            raise self.mistake(f"lacks the key '{name}'")
        return self._child(name)

    def text(self) -> str:
        return str(self._must_be(isinstance(self.value, str), "a string"))

    def choice(self, known: Collection[str]) -> str:
        return str(self._must_be(isinstance(self.value, str) and self.value in known, f"one of {', '.join(known)}"))

    def flag(self) -> bool:
        return bool(self._must_be(isinstance(self.value, bool), "true or false"))

    def count(self) -> int:
        holds = type(self.value) is int and 0 <= self.value <= LARGEST_COUNT
        return int(self._must_be(holds, "a whole number from 0 to 2**48"))

    def number(self, most: float = math.inf) -> float:
        holds = type(self.value) in (int, float) and 0 <= self.value <= min(most, 1e300)
        return float(self._must_be(holds, "a number from 0" + (f" to {most}" if most < math.inf else " up")))

    def scalar(self) -> float:
        value: float = self._must_be(isinstance(self.value, int | float), "a number, true or false")
        return value


def parse(text: str, file: Path, line: int = 0) -> Node:
    """`line` is its number, if the text is one line of the file."""
    place = f"{file}:{line}" if line else str(file)
    if "\0" in text:
        raise BadInput(f"{file}:{line or 1}: it is not text in UTF-8; save it in that encoding")

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in collections.Counter(key for key, _ in pairs).items():
            if count > 1:
                raise BadInput(f"{place}: the key {key[:60]!r} is repeated")
        return dict(pairs)

    try:
        return Node(json.loads(text, object_pairs_hook=without_repeats), place)
    except json.JSONDecodeError as error:
        raise BadInput(f"{file}:{line or error.lineno}: it is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{file}:{line or 1}: it is nested too deeply, or has too long a number") from None


def load(file: Path) -> Node:
    return parse(read_source(file), file)


def load_lines(file: Path) -> list[Node]:
    """Files that were joined may each have brought a byte order mark."""
    lines = enumerate(read_source(file).replace("\n\ufeff", "\n").split("\n"), start=1)
    return [parse(text, file, number) for number, text in lines if text.strip()]
