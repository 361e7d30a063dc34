"""A problem of FlashInfer-Bench's: definitions/TYPE/NAME.json, with workloads/TYPE/NAME.jsonl."""

from __future__ import annotations

import os
from pathlib import Path

import torch

from opjudge_tasks.defined_problem import DefinedProblem, describe
from opjudge_tasks.definition import Tolerance, Workload
from opjudge_tasks.description import Description, folders_with, read_source


def definitions_above(path: Path) -> Path | None:
    return next((folder for folder in [path, *path.parents][:3] if folder.name == "definitions"), None)


def definition_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.suffix == ".json" and definitions_above(path) else []
    folders = (
        [path] if definitions_above(path) else [one / "definitions" for one in folders_with("definitions", path, 2)]
    )
    patterns = ("[!.]*.json", "[!.]*/[!.]*.json")
    return sorted(file for folder in folders for pattern in patterns for file in folder.glob(pattern))


def workloads_of(file: Path) -> Path | None:
    folder = definitions_above(file) or file.parent
    workloads = folder.with_name("workloads") / file.relative_to(folder).with_suffix(".jsonl")
    return workloads if workloads.exists() and read_source(workloads).strip() else None


class FlashInferProblem(DefinedProblem):
    hint = "a FlashInfer-Bench problem is a file definitions/TYPE/NAME.json"

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        files = definition_files(Path(os.path.abspath(path)))
        own = [file for file in files if file.name != "definition.json" and definitions_above(file)]
        return [describe("FlashInfer-Bench", file, file, workloads_of(file)) for file in own]

    def tolerance_of(self, workload: Workload) -> Tolerance:
        is_moe = self.definition.op_type == "moe" or "moe_fp8_block_scale" in self.definition.name
        return Tolerance(required_matched_ratio=0.95 if is_moe else 1)

    def allowed_error(self, tolerance: Tolerance, expected: torch.Tensor) -> torch.Tensor:
        return (tolerance.max_rtol * expected.abs()).clamp(min=tolerance.max_atol)


FORMAT = FlashInferProblem
