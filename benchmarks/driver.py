"""Runs opjudge as a user does, and prints figures beside their targets."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OPJUDGE = Path(os.environ.get("OPJUDGE", ROOT / "build/bin/opjudge")).resolve()
SCRATCH = tempfile.TemporaryDirectory(prefix="opjudge-benchmark-")
Record = dict[str, Any]


@dataclass
class Run:
    output: Record
    seconds: float
    peak_bytes: int  # resident, over opjudge and all of its descendants together
    cpu_seconds: float


def scratch_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


def resident_bytes(pid: int) -> int:
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()]
    except OSError:
        return 0
    return own + sum(map(resident_bytes, children))


def opjudge(*arguments: str | Path, cache: Path | None = None) -> Run:
    environment = os.environ | ({"OPJUDGE_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start, cpu_before = time.monotonic(), sum(os.times()[2:4])
        process = subprocess.Popen([OPJUDGE, *arguments, "--format", "json"], stdout=out, stderr=err, env=environment, cwd=SCRATCH.name)
        peak = 0
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
        seconds = time.monotonic() - start
        out.seek(0)
        err.seek(0)
        if process.returncode not in (0, 1):
            raise RuntimeError(f"opjudge {arguments} failed:\n{out.read().decode()[-1500:]}{err.read().decode()}")
        return Run(json.load(out), seconds, peak, sum(os.times()[2:4]) - cpu_before)


def contest_file(operator: str, cases: str, rules: str = "") -> Path:
    path = scratch_folder() / "contest.yaml"
    path.write_text(f"limits: {{call_time: 60s}}\noperators:\n  {operator}:\n    cases: {cases}\n    {rules}\n")
    return path


def judge(file: Path, cases: str, rules: str = "", *more: str) -> Record:
    """The entry for a file on these ranked cases alone."""
    return opjudge("run", file, "--contest", contest_file(file.stem, cases, rules), "--mode", "performance", "--no-reference", *more).output


def timed_cases(entry: Record) -> list[Record]:
    if entry["verdict"] != "accepted":
        raise RuntimeError(f"{entry['team']}: {entry['verdict']}: {entry['reason']}")
    return [case | {"variant": variant["variant"]} for variant in entry["variants"] for case in variant["cases"]]


def judge_defaults(backend: str, suite: str, operators: list[str]) -> tuple[Run, Path]:
    """Scores a tree of empty files, which take no compiling, so that only the defaults run."""
    folder = scratch_folder()
    (folder / "tree/empty").mkdir(parents=True)
    for operator in operators:
        (folder / "tree/empty" / (operator + (".cpp" if backend == "cpu" else ".cu"))).touch()
    run = opjudge("score", folder / "tree", "--out", folder / "out", "--backend", backend, "--suite", suite)
    for board in run.output["boards"]:
        if [place["team"] for place in board["ranking"]] != ["reference"]:
            raise RuntimeError(f"a default was rejected: {board}")
    return run, folder / "out"


def show(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{'met ' if met else 'MISS'}  {what:<62} {figure:<34} {target}", flush=True)
