"""How batches and boards scale."""

import json
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

from driver import OPJUDGE, ROOT, contest_file, opjudge, scratch_folder, show

SUM = """template <class In, class Out> struct ReduceSumAlgorithm {
  void reduce(const In* in, Out* out, int n, Out init) { double s = init; %s for (int i = 0; i < n; ++i) s += in[i]; *out = s; } };
"""
FORTY_CASES = "{n: [2000, 3000, 4000, 5000], k: [1, 2, 3, 4, 5]}"


def tree_of(files: list[str], name: str) -> Path:
    tree = scratch_folder()
    for number, text in enumerate(files):
        (tree / f"team{number}").mkdir()
        (tree / f"team{number}" / name).write_text(text)
    return tree


def clone_entries(results: Path, count: int) -> None:
    """Copies the first team's entry for as many teams, each with times of its own."""
    first = next(results.glob("entries/*/team0/*.yaml"))
    text = first.read_text()
    for number in range(1, count):
        factor = random.uniform(1, 3)
        own = re.sub(r"time_us: ([\d.]+)", lambda time_us: f"time_us: {float(time_us[1]) * factor:.3f}", text)
        (first.parent.parent / f"team{number}").mkdir(exist_ok=True)
        (first.parent.parent / f"team{number}" / first.name).write_text(own.replace('"team0"', f'"team{number}"'))


def scale() -> None:
    """An unchanged tree of 1,000 entries, and boards of 1,000 and 10,000, all of 40 cases."""
    source = (ROOT / "submissions/partial_sort/topk_pair.cpp").read_text()
    results = scratch_folder()
    rules = ["--contest", contest_file("topk_pair", FORTY_CASES, "datasets: uniform"), "--out", results]
    opjudge("score", tree_of([source], "topk_pair.cpp"), *rules)
    seconds = []
    for count in (1000, 10000):
        clone_entries(results, count)
        print(f"      indexing {count} entries took {opjudge('board', results).seconds:.1f} s")
        run = min((opjudge("board", results) for _ in range(3)), key=lambda each: each.seconds)
        seconds.append(run.seconds)
        assert len(run.output["boards"][0]["ranking"]) == count + 1
        show(f"board, {count} entries", f"{run.seconds:.2f} s, {run.peak_bytes / 2**30:.2f} GiB", "<= 5 s, 1 GiB", run.seconds <= 5 and run.peak_bytes <= 2**30)
        if count == 1000:
            run = opjudge("score", tree_of([source] * count, "topk_pair.cpp"), *rules)
            show("score, 1,000 unchanged entries", f"{run.seconds:.2f} s", "<= 2 s", run.seconds <= 2 and not (results / "history").exists())
    show("board, 10,000 against 1,000", f"{seconds[1] / seconds[0]:.1f}x", "<= 12x", seconds[1] <= 12 * seconds[0])


def fifty() -> None:
    """On a GPU: 50 fast top-k entries on the contest suite, from a cold cache."""
    house = (ROOT / "submissions/house/topk_pair.cu").read_text()
    tree = tree_of([f"{house}\nint team{number};\n" for number in range(50)], "topk_pair.cu")
    results = scratch_folder()
    run = opjudge("score", tree, "--out", results, cache=scratch_folder())
    rates = [place["throughput"] for place in run.output["boards"][0]["ranking"] if place["rank"]]
    show(f"{len(rates)} fast top-k entries accepted, cold", f"{run.seconds:.0f} s", "<= 240 s", len(rates) == 50 and run.seconds <= 240)
    overruled = sum(file.read_text().count("the one recorded") for file in results.glob("entries/*/*/*.yaml"))
    print(f"      their throughputs span {max(rates) / min(rates) - 1:.2%}; cases given the referee's time: {overruled}; measured again: {(results / 'history').exists()}")


def kills() -> None:
    """One batch, killed at 50 random moments."""
    tree = tree_of([SUM % ("oops" if number % 100 == 99 else ("return;", "", "*(volatile int*)0 = 0;", "")[number % 4]) + f"int team{number % 60};" for number in range(600)], "reduce_sum.cpp")
    rules = ["--contest", str(contest_file("reduce_sum", "{n: 999}", "datasets: uniform"))]

    def verdicts(results: Path) -> dict[str, str]:
        board = json.loads((results / "leaderboard.json").read_text())["boards"][0]
        return {row["team"]: row.get("verdict", "accepted") for row in board["ranking"] + board["unranked"]}

    unbroken, broken = scratch_folder(), scratch_folder()
    opjudge("score", tree, *rules, "--out", unbroken)
    cache = scratch_folder()
    seen: dict[Path, str] = {}
    for _ in range(50):
        with subprocess.Popen([OPJUDGE, "score", tree, *rules, "--out", broken], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                              env=os.environ | {"OPJUDGE_CACHE": str(cache)}) as process:
            time.sleep(random.uniform(0.02, 2))
            process.kill()
        assert process.returncode == -signal.SIGKILL, "the batch ended before its fiftieth kill"
        for file in broken.glob("entries/*/*/*.yaml"):
            assert seen.setdefault(file, file.read_text()) == file.read_text() and "\nfingerprint: " in seen[file], file
    opjudge("score", tree, *rules, "--out", broken, cache=cache)
    same = verdicts(broken) == verdicts(unbroken)
    show(f"50 kills, during which {len(seen)} of 601 entries were finished", "the same verdicts" if same else "other verdicts", "the same", same)
