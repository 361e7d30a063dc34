"""How batches and boards scale."""

import json
import os
import random
import re
import shutil
import signal
import statistics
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


def clone_record(results: Path, teams: int, versions: int) -> None:
    """Gives as many teams the first team's submission and judging, after earlier versions that were slower."""
    files = [next(results.glob(pattern)) for pattern in ("submitted/team0/*/*.yaml", "history/*/team0/*/*.yaml")]
    texts = [file.read_text() for file in files]
    hashes = re.findall(r'(?:digest|likeness|seed): "(\w+)"', texts[1])
    for team in range(teams):
        team_factor = random.uniform(1, 3) if team else 1
        for age in range(0 if team else 1, versions):
            factor = team_factor * (random.uniform(1.1, 2) if age else 1)
            for file, text in zip(files, texts):
                own = re.sub(r"time_us: ([\d.]+)", lambda time_us: f"time_us: {float(time_us[1]) * factor:.3f}", text)
                own = re.sub(r'_at: "(\d+)', lambda year: f'_at: "{int(year[1]) - age}', own).replace('"team0"', f'"team{team}"')
                for value in hashes if age else []:
                    own = own.replace(value, os.urandom(len(value) // 2).hex())
                folder = file.parents[2] / f"team{team}" / file.parent.name
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{int(file.name[:4]) - age}{file.name[4:]}").write_text(own)


def show_time_to_open(results: Path) -> None:
    """Until Chromium has laid the page out, as the median of five."""
    page = (results / "leaderboard.html").read_text()
    stopwatch = "<script>document.body.offsetHeight; document.title = `after ${performance.now()}`</script></body>"
    timed = scratch_folder() / "page.html"
    timed.write_text(page.replace("</body>", stopwatch))
    command = ["chromium", "--headless", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += [f"--user-data-dir={scratch_folder()}", "--dump-dom", timed.as_uri()]
    dumps = [subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(5)]
    seconds = statistics.median(float(re.findall(r"<title>after ([\d.]+)", dump)[0]) / 1000 for dump in dumps)
    show(f"opening its page of {len(page) / 1e6:.1f} MB", f"{seconds:.2f} s", "< 1 s", seconds < 1)


def scale() -> None:
    """`score` on 1,000 unchanged entries, and `board` and its page on up to 20,000 judgings, all of 40 cases."""
    source = (ROOT / "submissions/partial_sort/topk_pair.cpp").read_text()
    contest = contest_file("topk_pair", FORTY_CASES, "datasets: uniform")
    contest.write_text(contest.read_text() + "keep: best\n")
    first, teams = scratch_folder(), 1000
    opjudge("score", tree_of([source], "topk_pair.cpp"), "--contest", contest, "--out", first)

    def measure(what: str, seconds: float, *arguments: str | Path) -> None:
        run = opjudge(*arguments)
        assert len(run.output["boards"][0]["ranking"]) == teams + 1
        figure = f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} s CPU), {run.peak_bytes / 1e6:.0f} MB"
        show(what, figure, f"< {seconds} s, 300 MB", run.seconds < seconds and run.peak_bytes < 300e6)

    for versions in (1, 20):
        results = shutil.copytree(first, scratch_folder() / "results")
        clone_record(results, teams, versions)
        opjudge("board", results)
        size = f"{teams} teams, {teams * versions} judgings"
        measure(f"board, {size}", 5, "board", results)
        (results / ".index").unlink()
        measure(f"board, {size}, with no index", 5, "board", results)
        show_time_to_open(results)
        if versions == 1:
            tree = tree_of([source] * teams, "topk_pair.cpp")
            opjudge("score", tree, "--contest", contest, "--out", results)  # which measures the close ones again
            measure("score, 1000 unchanged entries", 1, "score", tree, "--contest", contest, "--out", results)
            assert len(list(results.glob("history/*/*/*/*.yaml"))) == teams + 1


def fifty() -> None:
    """On a GPU: 50 fast top-k entries on the contest suite, from a cold cache."""
    house = (ROOT / "submissions/house/topk_pair.cu").read_text()
    tree = tree_of([f"{house}\nint team{number};\n" for number in range(50)], "topk_pair.cu")
    for team in tree.iterdir():
        shutil.copytree(ROOT / "submissions/house/topk", team / "topk")
        for header in ("keys.cuh", "scratch.cuh"):
            shutil.copy(ROOT / "submissions/house" / header, team)
    results, start = scratch_folder(), time.time()
    run = opjudge("score", tree, "--out", results, cache=scratch_folder())
    verdicts = max(file.stat().st_mtime for file in results.glob("entries/*/*/*.yaml")) - start
    print(f"      the last verdict came after {verdicts:.0f} s, and the rest was rounds of the close entries")
    rates = [place["throughput"] for place in run.output["boards"][0]["ranking"] if place["rank"]]
    show(f"{len(rates)} fast top-k entries accepted, cold", f"{run.seconds:.0f} s", "< 200 s", len(rates) == 50 and run.seconds < 200)
    overruled = sum(file.read_text().count("the one recorded") for file in results.glob("entries/*/*/*.yaml"))
    print(f"      their throughputs span {max(rates) / min(rates) - 1:.2%}; cases given the referee's time: {overruled}; measured again: {len(list(results.glob('history/**/*.doubted')))}")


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
