"""What opjudge tells a runner about the entry. harness/languages/python/python_language.cpp writes it."""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Settings:
    file: str  # the entry's main file, in the current folder
    device: str  # PyTorch's name for the kind of device
    on_host: bool
    architecture: str
    precompiled_headers: str = ""  # a folder; see light_headers.py
    import_only: bool = False  # the build step, which has no device
    dry_run: bool = False  # its second part; see dry_run.py
    constants: dict[str, str] = field(default_factory=dict)  # from -D
    problem_files: list[str] = field(default_factory=list)  # another benchmark's, beside the entry's own
    function: str = ""
    arguments: list[dict[str, Any]] = field(default_factory=list)  # of the operator's C++ method, in order
    format: str = ""  # of an operator in Python, in place of those two
    operator: str = ""
    as_reference: bool = False
    compiles_reference: bool = False  # with torch.compile
    variant: str = ""
    forbidden: list[str] = field(default_factory=list)
    interpret: bool = False  # in Triton's interpreter

    @staticmethod
    def parse(text: str) -> "Settings":
        return Settings(**json.loads(text))
