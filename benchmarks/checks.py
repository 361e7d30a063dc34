"""What the drawn cases cost: false accusations, and time."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from driver import ROOT, judge_defaults, opjudge, scratch_folder, show

OPERATORS = sorted(folder.name for folder in (ROOT / "operators").iterdir())


def own_kernels() -> Path:
    """A tree of the house kernels and the starters. Scoring it judges the defaults too."""
    tree = scratch_folder()
    shutil.copytree(ROOT / "submissions/house", tree / "house")
    for starters in ROOT.glob("operators/*/starters"):
        shutil.copytree(starters, tree / "starter", dirs_exist_ok=True)
    return tree


def count_accusations(backend: str, least_runs: int) -> None:
    """A run is one variant of one kernel on `smoke`, with a fresh seed and a runner of its own."""
    tree, runs, accusations = own_kernels(), 0, 0
    flags = ["--backend", backend, "--suite", "smoke", "--recheck", "1h"]
    while runs < least_runs:
        for board in opjudge("score", tree, "--out", scratch_folder(), *flags).output["boards"]:
            refused = [row for row in board["unranked"] if row["verdict"] != "unsupported"]
            for row in refused:
                print(f"      {row['team']} {board['operator']} {board['variant']}: {row['reason']}", flush=True)
            runs += len(board["ranking"]) + len(refused)
            accusations += len(refused)
    show(f"house kernels, defaults and starters refused, in {runs} runs", str(accusations), "none", not accusations)


def accusations() -> None:
    """On a GPU: the house kernels, defaults and starters refused in 100 runs."""
    count_accusations("cuda", 100)


def accusations_cpu() -> None:
    """The same in 500 runs on the CPU, beside a process that keeps a core busy."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            count_accusations("cpu", 500)
        finally:
            busy.kill()


def seconds_to_replay(entry: Path, checks_version: int) -> float:
    text, count = re.subn(r"(?m)^checks_version: \d+$", f"checks_version: {checks_version}", entry.read_text())
    assert count == 1
    entry.write_text(text)
    replayed = opjudge("replay", entry).output
    assert replayed["verdict"] == "accepted" and replayed["checks_version"] == checks_version
    return float(replayed["seconds"])


def time_of_remainders(backend: str) -> None:
    """The cases of every remainder came with version 3 of the checks, and are the same in each suite. So their time
    is the difference between replays under versions 3 and 2 on `smoke`, whose timed calls are few."""
    _, results = judge_defaults(backend, "smoke", OPERATORS)
    entries = results.glob("entries/*/reference/*.yaml")
    added = sum(seconds_to_replay(entry, 3) - seconds_to_replay(entry, 2) for entry in entries)
    whole = judge_defaults(backend, "contest", OPERATORS)[0].seconds
    share = added / (whole - added)
    figure = f"{added:.1f} s of {whole:.1f} s, {share:+.1%}"
    show("what the remainders add to the references on `contest`", figure, "<= +10%", share <= 0.1)


def added_time() -> None:
    """On a GPU: what the cases of every remainder add to the references' time on `contest`."""
    time_of_remainders("cuda")


def added_time_cpu() -> None:
    """The same on the CPU."""
    time_of_remainders("cpu")
