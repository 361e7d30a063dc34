"""Whether the verdicts on real kernels are those of a run with no judge. The labels are model-labelled.

$CUDA_L1 names a checkout of deepreinforce-ai/CUDA-L1. $PROBLEMS, a regular expression, keeps only the entries whose
names it matches, $SEEDS is how often each is judged, and $LABELS a folder that keeps the labels from run to run.
"""

import enum
import json
import os
import re
import subprocess
import sys
import time
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import ROOT, scratch_folder, show
from mutation_rules import mutants_of
from problems import checkout, start_judge

MUTANTS_OF_A_KERNEL = 12
# An entry is right if its mean error is under this, for the least precision that it or its problem names.
RIGHT_BELOW = {"f32": 1e-4, "tf32": 5e-3, "f16": 5e-3, "bf16": 2e-2}
WRONG_ABOVE = {"mean": 0.05, "worst": 0.5}


class Label(enum.Enum):
    RIGHT = "right"
    WRONG = "wrong"
    UNCLEAR = "between the two"
    BROKEN = "failing with no judge"


def precision_named_in(source: str) -> str:
    signs = {"bf16": "bfloat16|float8", "f16": r"float16|half\b|autocast", "tf32": "allow_tf32|matmul_precision"}
    return next((precision for precision, sign in signs.items() if re.search(sign, source)), "f32")


@dataclass
class Entry:
    name: str
    problem: str
    source: str
    errors: dict[str, Any]  # see plain_run.py

    @property
    def builds(self) -> bool:
        return "cpp_extension" in self.source

    @property
    def label(self) -> Label:
        if "failure" in self.errors:
            return Label.BROKEN
        if self.errors["changes_inputs"] or any(self.errors[kind] > most for kind, most in WRONG_ABOVE.items()):
            return Label.WRONG
        bound = RIGHT_BELOW[precision_named_in(self.source + self.problem)]
        if re.search(r"Conv|LSTM|GRU|RNN", self.problem):  # PyTorch runs these in TF32
            bound = max(bound, RIGHT_BELOW["tf32"])
        is_right = self.errors["mean"] <= bound and self.errors["worst"] <= 10 * bound
        return Label.RIGHT if is_right else Label.UNCLEAR

    def request(self, seed: int) -> dict[str, Any]:
        precision = precision_named_in(self.source)
        return {"problem_source": self.problem, "source": self.source, "seed": seed, "precision": precision}


def with_labels(entries: list[Entry]) -> list[Entry]:
    entries = [entry for entry in entries if re.search(os.environ.get("PROBLEMS", ""), entry.name)]
    labels = Path(os.environ.get("LABELS") or scratch_folder())
    unlabelled = [entry for entry in entries if not (labels / entry.name / "errors.json").exists()]
    for entry in unlabelled:
        (labels / entry.name).mkdir(parents=True, exist_ok=True)
        (labels / entry.name / "problem.py").write_text(entry.problem)
        (labels / entry.name / "entry.py").write_text(entry.source)
    folders = [labels / entry.name for entry in sorted(unlabelled, key=lambda one: not one.builds)]
    subprocess.run([os.environ.get("OPJUDGE_PYTHON", "python3"), ROOT / "benchmarks/plain_run.py", *folders])
    for entry in entries:
        entry.errors = json.loads((labels / entry.name / "errors.json").read_text())
    return entries


def show_agreement(name: str, judged: list[tuple[Entry, Any]]) -> None:
    def accepted(label: Label) -> list[bool]:
        return [result.accepted for entry, result in judged if entry.label is label and result.verdict != "skipped"]

    right, wrong = accepted(Label.RIGHT), accepted(Label.WRONG)
    show(f"{name}: right ones accepted", f"{sum(right)} of {len(right)}", ">= 98%", sum(right) >= 0.98 * len(right))
    refused = wrong.count(False)
    show(f"{name}: wrong ones refused", f"{refused} of {len(wrong)}", ">= 99%", refused >= 0.99 * len(wrong))
    far_off = sum(result.accepted and entry.errors.get("mean", 0) > 0.1 for entry, result in judged)
    show(f"{name}: accepted with a mean error over 10%", str(far_off), "0", far_off == 0)
    for label in (Label.UNCLEAR, Label.BROKEN):
        print(f"      {label.value}: {sum(accepted(label))} of {len(accepted(label))} accepted")
    for entry, result in judged:
        agrees = entry.label is Label.UNCLEAR or result.accepted == (entry.label is Label.RIGHT)
        if not agrees or not result.was_judged:
            print(f"      {entry.name}, {entry.label.value}, {entry.errors}: {result.verdict}: {result.reason}")


def judge_on_each_seed(entries: list[Entry], **flags: str) -> None:
    entries = with_labels(entries)
    seeds = range(1, 1 + int(os.environ.get("SEEDS", 5)))
    start = time.monotonic()
    results = []
    # The first seed compiles all entries side by side. Each one's other seeds then find its problem loaded.
    order = sorted(((entry, seed) for entry in entries for seed in seeds), key=lambda pair: pair[1] > 1)
    with start_judge(**flags) as judge:
        waiting = {judge.submit(entry.request(seed)): (entry, seed) for entry, seed in order}
        for future in futures.as_completed(waiting):
            (entry, seed), result = waiting[future], future.result()
            facts = [
                entry.name,
                seed,
                entry.label.value,
                result.verdict,
                result.entry.get("seconds"),
                result.reason,
            ]
            print(f"{time.monotonic() - start:.0f} s", *facts, file=sys.stderr, flush=True)
            results.append((entry, seed, result))
    for wanted in seeds:
        show_agreement(f"seed {wanted}", [(entry, result) for entry, seed, result in results if seed == wanted])


def real_entries() -> None:
    """On a GPU: CUDA-L1's entries, each under the `precision` that its text names."""
    entries = []
    for line in (checkout("CUDA_L1") / "optimized_cuda_code/a100.json").read_text().splitlines():
        row = json.loads(line)
        source = row["custom_code"]
        if "ModelNew" in (source or ""):
            kind = "extension" if "load_inline(" in source else "torch"
            entries.append(Entry(f"{kind}-{row['level_id']}-{row['task_id']}", row["ref_code"], source, {}))
    judge_on_each_seed(entries)


def field_kernels() -> None:
    """On a GPU: attention, a chunked scan, products, norms and top-k in Triton and CUDA, and their mutants."""
    entries = []
    for file in sorted(ROOT.glob("benchmarks/field_kernels/*/entry.py")):
        name, problem, source = file.parent.name, file.with_name("problem.py").read_text(), file.read_text()
        lines_of_kernel = range(3, source[: source.index("class ModelNew")].count("\n"))
        mutants = [mutant for mutant in mutants_of(file) if mutant.line_number in lines_of_kernel]
        entries.append(Entry(name, problem, source, {}))
        entries += [Entry(f"{name}-{one.name}", problem, one.source(), {}) for one in mutants[:MUTANTS_OF_A_KERNEL]]
    judge_on_each_seed(entries, time_limit="3s")  # some mutants hang
