"""Whether ranks hold when they are measured again. $BOARDS says how many boards each figure rests on."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from driver import ROOT, Record, judge, opjudge, scratch_folder, show, timed_cases

BOARDS = int(os.environ.get("BOARDS", "20"))
HOUSE = ROOT / "submissions/house"


def house_sum(percent_slower: int = 0) -> str:
    """In one file. Its last thread waits for that share of the cycles that the call takes on an H100."""
    cycles = f"{percent_slower} * (65 + n / 39000LL)"
    wait = f"if (threadIdx.x == 0) for (const auto end = clock64() + {cycles}; clock64() < end;) {{}}\n  "
    last = "if (threadIdx.x == 0) *out = all;"
    total = (HOUSE / "total.cuh").read_text().replace("#pragma once", "").replace(last, wait + last)
    return (HOUSE / "reduce_sum.cu").read_text().replace('#include "total.cuh"', total)


def contest(operator: str, cases: str, more: str = "", top: str = "") -> Path:
    path = scratch_folder() / "contest.yaml"
    path.write_text(f"{top}\noperators:\n  {operator}:\n    cases: {cases}\n    datasets: uniform\n    {more}\n")
    return path


def tree_of(sources: dict[str, str], name: str) -> Path:
    tree = scratch_folder()
    for team, text in sources.items():
        (tree / team).mkdir()
        (tree / team / name).write_text(text)
    return tree


def rows_of(tree: Path, rules: Path, backend: str, results: Path | None = None) -> dict[str, Record]:
    out = results or scratch_folder()
    (board,) = opjudge("score", tree, "--contest", rules, "--out", out, "--backend", backend).output["boards"]
    if board["unranked"]:
        raise RuntimeError(board["unranked"])
    return {row["team"]: row for row in board["ranking"] if row["team"] != "reference"}


def show_share(what: str, good: int) -> None:
    show(what, f"{good} of {BOARDS} boards", "95 of 100", good >= 0.95 * BOARDS)


def copies_and_a_slower_one(size: str, percent: int) -> None:
    sources = {f"copy {number}": house_sum() for number in range(12)}
    tree = tree_of(sources | {"slower": house_sum(percent)}, "reduce_sum.cu")
    tied = behind = 0
    gaps = []
    for _ in range(BOARDS):
        rows = rows_of(tree, contest("reduce_sum", f"{{n: {size}}}"), "cuda")
        slower = rows.pop("slower")
        tied += len({row["rank"] for row in rows.values()}) == 1
        behind += slower["rank"] > max(row["rank"] for row in rows.values())
        gaps.append(slower["times_us"][0] / statistics.median(row["times_us"][0] for row in rows.values()) - 1)
        places = [f"{row['rank']}:{row['times_us'][0]:.2f}" for row in [*rows.values(), slower]]
        print(*places, "rounds:", slower.get("rounds", 1), file=sys.stderr)
    show_share(f"twelve copies share one rank at n = {size}", tied)
    show_share(f"an entry that is {statistics.median(gaps):.1%} slower ranks behind", behind)


def ranks() -> None:
    """On a GPU: twelve copies of one sum, and one that is a little slower."""
    copies_and_a_slower_one("2^27", 2)
    copies_and_a_slower_one("1M", 5)


def resubmissions() -> None:
    """On a GPU: what twenty trivial edits gain under `keep: best`."""
    tree, results = tree_of({"team": house_sum()}, "reduce_sum.cu"), scratch_folder()
    rules = contest("reduce_sum", "{n: 1M}", top="keep: best")
    times = []
    for edit in range(21):
        (tree / "team/reduce_sum.cu").write_text(f"{house_sum()}constexpr int edit = {edit};\n")
        times.append(rows_of(tree, rules, "cuda", results)["team"]["times_us"][0])
        print(f"{times[-1]:.3f}", end=" ", file=sys.stderr, flush=True)
    gain = times[0] / times[-1] - 1
    show("what twenty resubmissions gain at n = 1M", f"{gain:.2%}", "under 0.5%", gain < 0.005)


def ranks_cpu() -> None:
    """Twelve copies of one sum on the CPU, beside a process that keeps a core busy."""
    text = (ROOT / "operators/reduce_sum/starters/reduce_sum.cpp").read_text()
    tree = tree_of({f"copy {number}": text for number in range(12)}, "reduce_sum.cpp")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            boards = [rows_of(tree, contest("reduce_sum", "{n: 1M}"), "cpu") for _ in range(BOARDS)]
        finally:
            busy.kill()
    tied = sum(len({row["rank"] for row in rows.values()}) == 1 for rows in boards)
    show_share("twelve copies share one rank", tied)


def short_case_spread() -> None:
    """On a GPU: the house f16 GEMM at 512, judged 24 times."""
    entries = [judge(HOUSE / "gemm.cu", "{m: 512, n: m, k: m}", "variants: f16") for _ in range(24)]
    times = sorted(timed_cases(entry)[0]["time_us"] for entry in entries)
    print(*times, file=sys.stderr)
    show("24 judgings", f"{times[0]:.2f} to {times[-1]:.2f} us", "within 3%", times[-1] <= 1.03 * times[0])
