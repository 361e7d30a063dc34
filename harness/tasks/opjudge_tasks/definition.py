"""A definition and its workloads, in the schema that SOL-ExecBench and FlashInfer-Bench share."""

from __future__ import annotations

import ast
import difflib
import math
import re
from dataclasses import dataclass
from pathlib import Path

from opjudge_tasks import json_file
from opjudge_tasks.axes import Axes
from opjudge_tasks.description import BadInput, defines
from opjudge_tasks.json_file import Node

BYTES_OF_TYPES = {
    **{"float64": 8, "float32": 4, "float16": 2, "bfloat16": 2, "float8_e4m3fn": 1, "float8_e5m2": 1},
    **{
        "float4_e2m1": 1,
        "float4_e2m1fn_x2": 1,
        "int64": 8,
        "int32": 4,
        "int16": 2,
        "int8": 1,
        "uint8": 1,
        "bool": 1,
    },
}
MOST_AXES = 256
MOST_CONSTRAINTS = 64
MOST_WORKLOADS = 4096


@dataclass(frozen=True)
class Operand:
    dtype: str
    axes: list[str] | None  # names or numbers; None for a Python scalar
    description: str

    def shape(self, sizes: dict[str, int]) -> list[int]:
        return [sizes[axis] if axis in sizes else int(axis) for axis in self.axes or []]

    def size(self, sizes: dict[str, int]) -> int:
        """In bytes."""
        return math.prod(self.shape(sizes)) * BYTES_OF_TYPES[self.dtype]


@dataclass(frozen=True)
class Tolerance:
    max_atol: float = 1e-2
    max_rtol: float = 1e-2
    required_matched_ratio: float = 0.99
    max_error_cap: float = math.inf
    allow_negative_inf: bool = False


@dataclass(frozen=True)
class Workload:
    sizes: dict[str, int]  # of all axes
    scalars: dict[str, float]
    stored: dict[str, Node]  # the inputs that are in safetensors files
    custom: list[str]
    tolerance: Tolerance


def read_operands(node: Node, axes: Axes) -> dict[str, Operand]:
    def axis_of(item: Node) -> str:
        name = str(item.count()) if type(item.value) is int else item.text()
        if name not in axes.names and not re.fullmatch(r"[0-9]{1,14}", name):
            raise item.mistake(f"names '{name[:60]}', which is no axis")
        return name

    if not node.entries():
        raise node.mistake("lists none")
    return {
        name: Operand(
            operand["dtype"].choice(BYTES_OF_TYPES),
            None if operand["shape"].value is None else [axis_of(item) for item in operand["shape"].items()],
            optional_text(operand, "description"),
        )
        for name, operand in node.entries().items()
    }


def optional_text(node: Node, key: str) -> str:
    return node[key].text() if node.find(key) else ""


def refuse_misspelt(node: Node, optional_key: str) -> None:
    for key in difflib.get_close_matches(optional_key, node.entries().keys() - {optional_key}, cutoff=0.75):
        raise node[key].mistake(f"must be named {optional_key}")


def read_tolerance(node: Node | None) -> Tolerance:
    """Other keys are passed over, as SOL-ExecBench's judge does: published workloads have some."""
    node = node or Node({}, "")
    limits = {"max_atol": math.inf, "max_rtol": math.inf, "required_matched_ratio": 1, "max_error_cap": math.inf}
    for key in node.entries().keys() & {"atol", "rtol"}:
        raise node[key].mistake(f"must be named max_{key}")
    allowed = node.find("allow_negative_inf")
    numbers = {key: node[key].number(most) for key, most in limits.items() if node.find(key)}
    return Tolerance(**numbers, allow_negative_inf=allowed is not None and allowed.flag())


class Definition:
    def __init__(self, file: Path) -> None:
        root = json_file.load(file)
        self.file = file
        refuse_misspelt(root, "constraints")
        self.name = root["name"].text()
        if not re.fullmatch(r"\w[\w.+ -]{0,199}", self.name):
            raise root["name"].mistake("must be up to 200 letters, digits and _ . + -")
        if len(root["axes"].entries()) > MOST_AXES:
            raise root["axes"].mistake(f"lists more than {MOST_AXES}")
        self.description = optional_text(root, "description")
        self.op_type = optional_text(root, "op_type")
        constraints = root["constraints"].items() if root.find("constraints") else []
        if len(constraints) > MOST_CONSTRAINTS:
            raise root["constraints"].mistake(f"lists more than {MOST_CONSTRAINTS}")
        self.axes = Axes(root["axes"], constraints, root["inputs"].entries())
        self.inputs = read_operands(root["inputs"], self.axes)
        self.outputs = read_operands(root["outputs"], self.axes)
        for name in self.inputs.keys() & self.outputs.keys():
            raise root["outputs"][name].mistake("has the name of an input")
        self.reference = root["reference"].text()
        try:
            ast.parse(self.reference)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise root["reference"].mistake(f"is not Python: {error}".replace("<unknown>, ", "")) from None
        if not defines(self.reference, "run"):
            raise root["reference"].mistake("defines no function run")
        self.maker = optional_text(root, "custom_inputs_entrypoint")
        if self.maker and not (self.maker.isidentifier() and defines(self.reference, self.maker)):
            raise root["custom_inputs_entrypoint"].mistake("names no function of the reference")

    def workloads(self, file: Path) -> list[Workload]:
        lines = json_file.load_lines(file)
        if not 0 < len(lines) <= MOST_WORKLOADS:
            raise BadInput(f"{file}:1: it has {len(lines)} workloads, and may have 1 to {MOST_WORKLOADS}")
        return [self._workload(line.find("workload") or line) for line in lines]

    def _workload(self, node: Node) -> Workload:
        refuse_misspelt(node, "tolerance")
        workload = Workload(self.axes.sizes(node["axes"]), {}, {}, [], read_tolerance(node.find("tolerance")))
        for name, size in node["axes"].entries().items():
            if name not in self.axes.names and not self.maker:
                raise size.mistake("is no axis of the definition")
        for name, given in node["inputs"].entries().items():
            kind = given["type"].choice(("random", "scalar", "safetensors", "custom"))
            if name not in self.inputs:
                # Some published workloads list more than their definitions do. This one would be a misspelling.
                if self.inputs.keys() - node["inputs"].entries().keys():
                    raise given.mistake("is no input of the definition")
                if kind != "scalar":
                    continue
            if kind == "scalar":
                if name in self.inputs and self.inputs[name].axes:
                    raise given.mistake("is a scalar, and the definition gives it a shape")
                workload.scalars[name] = given["value"].scalar()
                if name in self.inputs and "int" in self.inputs[name].dtype and workload.scalars[name] % 1 != 0:
                    raise given["value"].mistake(f"is no whole number, and its type is {self.inputs[name].dtype}")
            elif kind == "safetensors":
                if not given["path"].text() or "\0" in given["path"].text() or not given["tensor_key"].text():
                    raise given.mistake("must have a 'path' and a 'tensor_key'")
                workload.stored[name] = given
            elif kind == "custom":
                if not self.maker:
                    raise given.mistake("is custom, and the definition has no 'custom_inputs_entrypoint'")
                workload.custom.append(name)
        return workload
