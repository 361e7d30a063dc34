"""Whether the verdicts on SOL-ExecBench's solutions are those that its own judge gave on a B200.

$SOL_SOLUTIONS names a checkout of bras6379/sol-execbench-solver, whose labels these are. $PROBLEMS, a regular
expression, keeps only the solutions whose names it matches, such as "triton-12-9477cf8b0cdc".
"""

import json
import os
import re
import shutil
import sys
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import scratch_folder, show
from problems import checkout, start_judge

NOT_THE_SOLUTIONS_FAULT = ("NO_TRACE", "INVALID_REFERENCE")
KINDS = {"extension": r"torch/extension\.h|cpp_extension", "triton": "import triton", "graph": r"torch\.cuda\."}


@dataclass(frozen=True)
class Solution:
    name: str
    text: str
    problem: str  # the name of its folder
    workload: int  # on which it is judged: the shortest of those that decided its label
    error: str | None  # which that judge reported there


def read_solution(file: Path) -> Solution | None:
    """None if no workload says whether it is right."""
    record = json.loads(file.read_text())
    deciding = [
        one
        for one in record["per_workload"]
        if one["correct"] == record["correct"] and one["error"] not in NOT_THE_SOLUTIONS_FAULT
    ]
    if not deciding:
        return None
    workload = min(deciding, key=lambda one: one["sol_ms"] or 0)
    text = json.dumps(record["submit"])
    kind = next((kind for kind, sign in KINDS.items() if re.search(sign, text)), "torch")
    problem = str(record["task_id"])
    return Solution(f"{kind}-{problem}-{file.stem}", text, problem, workload["index"], workload["error"])


def with_one_workload(problem: Path, workload: int, folder: Path) -> Path:
    copy = folder / f"{problem.name}-{workload}"
    if not copy.exists():
        shutil.copytree(problem, copy)
        (copy / "workload.jsonl").write_text((problem / "workload.jsonl").read_text().splitlines()[workload])
    return copy


def show_agreement(rules: str, judged: list[tuple[Solution, Any]]) -> None:
    for title, is_right in (("right ones accepted", True), ("wrong ones refused", False)):
        labelled = [(one, result) for one, result in judged if (one.error is None) == is_right]
        agreeing = [result.accepted == is_right for _, result in labelled if result.was_judged]
        show(f"{rules}: {title}", f"{sum(agreeing)} of {len(agreeing)}", "all", all(agreeing))
        for one, result in labelled:
            if result.accepted != is_right or not result.was_judged:
                print(f"      {one.name}, workload {one.workload}, {one.error}: {result.verdict}: {result.reason}")


def sol_solutions() -> None:
    """Labelled solutions of SOL-ExecBench's problems, each at one workload, under both rules."""
    root, folder = checkout("SOL_SOLUTIONS"), scratch_folder()
    solutions = filter(None, map(read_solution, sorted(root.glob("runs/*/candidates/*.json"))))
    judged: dict[str, list[tuple[Solution, Any]]] = {"native": [], "strict": []}
    with start_judge(mode="correctness") as judge:
        waiting: dict[futures.Future[Any], tuple[Solution, str]] = {}
        for one in solutions:
            if re.search(os.environ.get("PROBLEMS", ""), one.name):
                problem = with_one_workload(root / "problems" / one.problem, one.workload, folder)
                request = {"problem": problem, "name": "solution.json", "source": one.text}
                waiting |= {judge.submit(request | {"rules": rules}): (one, rules) for rules in judged}
        for future in futures.as_completed(waiting):
            (one, rules), result = waiting[future], future.result()
            print(one.name, rules, one.error, result.verdict, result.reason, file=sys.stderr, flush=True)
            judged[rules].append((one, result))
    for rules, pairs in judged.items():
        show_agreement(rules, pairs)
