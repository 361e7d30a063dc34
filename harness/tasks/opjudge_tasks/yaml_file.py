"""Reads YAML by opjudge's own rules and with its messages. Python has no parser of its own."""

from __future__ import annotations

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opjudge_tasks.description import BadInput

reader = ""  # the program of harness/tasks/main.cpp


@dataclass
class Node:
    file: Path
    line: int
    kind: str  # null, scalar, list or map
    key: str  # in lower case, for a map's value
    text: str
    is_quoted: bool
    children: list[Node]

    def mistake(self, cause: str) -> BadInput:
        return BadInput(f"{self.file}:{self.line}: {cause}")

    def scalar(self) -> str:
        if self.kind != "scalar":
            raise self.mistake(f"'{self.key}' takes a single value" if self.key else "expected a single value")
        return self.text

    def entries(self) -> list[Node]:
        if self.kind not in ("map", "null"):
            raise self.mistake("expected 'key: value' pairs")
        return self.children

    def items(self) -> list[Node]:
        """A single value is a list of one."""
        return [self] if self.kind in ("scalar", "map") else self.children

    def find(self, key: str) -> Node | None:
        return next((entry for entry in self.entries() if entry.key == key), None)

    def __getitem__(self, key: str) -> Node:
        if entry := self.find(key):
            return entry
        raise self.mistake(f"the key '{key}' is missing")


def load(file: Path) -> Node:
    def node_of(fields: dict[str, Any]) -> Node:
        return Node(file, **fields)

    answer = subprocess.run([reader, file], capture_output=True, encoding="utf-8", errors="replace", check=False)
    if answer.returncode != 0:
        raise BadInput(answer.stderr.strip())
    root: Node = json.loads(answer.stdout, object_hook=node_of)
    return root
