"""A problem of SOL-ExecBench's: a folder with a definition.json and a workload.jsonl."""

from __future__ import annotations

import math
import re
from pathlib import Path

import torch

from opjudge_tasks.defined_problem import DefinedProblem, describe, dtype_of
from opjudge_tasks.definition import Operand, Tolerance
from opjudge_tasks.description import Description, folders_with, read_source

# That benchmark's judge draws a random input by what its name suggests.
NORM = r"(.*norm\d*)_"
BINARY_MASKS = r"(x|text|aspect_ratio|drop|attention)_mask"
SAYS_BINARY = r"binary|\{0, 1\}|0 or 1|1\.0 for valid|0\.0 for masked"
POSITIVE = r"(.*_)?(r?std|var)\d*|variance\d*|.*_variance"
WEIGHTS = r"(weight|.*_(weights?|projs?|weight_matrix))\d*"
DECAYS = {"A": (-1.0, -0.001), "A_log": (-5.0, -1.0), "A_cumsum": (-0.1, 0.0), "g": (-5.0, 0.0)}


def input_by_name(name: str, description: str, empty: torch.Tensor) -> torch.Tensor | None:
    """Fills a floating tensor of 16 bits or more, unless its name suggests nothing."""
    is_square = empty.dim() >= 2 and empty.size(-1) == empty.size(-2)
    says_causal = "attention mask" in description and "causal" in description
    if re.fullmatch(NORM + "(weight|bias)", name):
        return empty.fill_(name.endswith("weight"))
    if is_square and (says_causal or name in ("attention_mask", "causal_mask")):
        return empty.fill_(torch.finfo(empty.dtype).min).triu_(1)
    if re.fullmatch(BINARY_MASKS, name) or (name.endswith("_mask") and re.search(SAYS_BINARY, description)):
        return empty.bernoulli_(0.5)
    if re.fullmatch(r"(cos|sin)(_cached)?|rope_(cos|sin)", name):
        angles = torch.randn_like(empty, dtype=torch.float32).clamp_(-math.pi, math.pi)
        return empty.copy_(angles.cos() if "cos" in name else angles.sin())
    if re.fullmatch(POSITIVE, name):
        return empty.normal_().abs_().add_(0.1)
    if name in DECAYS:
        empty.uniform_(*DECAYS[name])
        return empty.cumsum(-1) if name == "A_cumsum" else empty
    if re.fullmatch(r"(attn|attention|routing)_weights", name) or (
        "softmax" in description and "output" in description
    ):
        return empty.copy_(torch.randn_like(empty, dtype=torch.float32).softmax(-1))
    if empty.dim() >= 2 and re.fullmatch(WEIGHTS, name):
        return empty.normal_().div_(math.sqrt(empty.size(-1)))
    return None


class SolExecBenchProblem(DefinedProblem):
    hint = "a SOL-ExecBench problem is a folder with a definition.json and a workload.jsonl"

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        is_part = path.name in ("definition.json", "workload.jsonl", "reference.py")
        distinct: dict[tuple[str, ...], Description] = {}  # its examples repeat a problem for each language
        for folder in (
            folders_with("definition.json", path.parent, 0) if is_part else folders_with("definition.json", path)
        ):
            files = folder / "definition.json", folder / "workload.jsonl"
            distinct.setdefault(tuple(map(read_source, files)), describe("SOL-ExecBench", folder, *files))
        return list(distinct.values())

    def random_input(self, name: str, operand: Operand, shape: list[int]) -> torch.Tensor:
        dtype = dtype_of(operand)
        named = None
        if operand.axes is not None and dtype.is_floating_point and dtype.itemsize > 1:
            description = operand.description.lower()
            named = input_by_name(name, description, torch.empty(shape, dtype=dtype, device=self.device))
        return super().random_input(name, operand, shape) if named is None else named

    def allowed_error(self, tolerance: Tolerance, expected: torch.Tensor) -> torch.Tensor:
        return tolerance.max_atol + tolerance.max_rtol * expected.abs()


FORMAT = SolExecBenchProblem
