"""The entry of the team `reference`, for every operator that is written in Python.

It imports the operator's files only when the runner asks for its function. The referee has loaded them by then, and
has told of any mistake in them.
"""

import importlib
from typing import Any

DEFINITIONS = {
    "reference": ("reference", "reference"),
    "ModelNew": ("opjudge_problem", "Model"),
    "custom_kernel": ("reference", "ref_kernel"),
}


def __getattr__(name: str) -> Any:
    if name not in DEFINITIONS:
        raise AttributeError(name)
    module, attribute = DEFINITIONS[name]
    return getattr(importlib.import_module(module), attribute)
