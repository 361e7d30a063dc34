"""How a served contest scales: two services side by side, with 5,000 and with 50,000 submissions."""

import hashlib
import os
import random
import re
import signal
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from driver import opjudge, show
from served import Served

from service import CPU_SUM, start

VERSIONS = 10  # of each team
CONTEST = "name: Cup\nbackends: [cpu]\noperators: {{reduce_sum: {{weight: {weight}, cases: {{n: {n}}}}}}}\n"


@dataclass
class Contest:
    served: Served
    tokens: list[str]

    def set_rules(self, weight: int = 1, n: int = 999) -> None:
        (self.served.folder / "contest.yaml").write_text(CONTEST.format(weight=weight, n=n))

    def wait_until_idle(self) -> None:
        def ticks() -> int:
            return sum(map(int, Path(f"/proc/{self.served.process.pid}/stat").read_text().split()[13:15]))

        earlier = -10
        while (now := ticks()) - earlier > 3:
            earlier = now
            time.sleep(0.5)

    def resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.served.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 1e6


def clone_first_team(results: Path, teams: int) -> None:
    """Gives the others uploads of their own, each with a judging. The leaders are too far apart to be close."""
    files = [next(results.glob(pattern)) for pattern in ("submitted/team 0/*/*.yaml", "history/*/team 0/*/*.yaml")]
    texts = [file.read_text() for file in files]
    hashes = re.findall(r'(?:digest|likeness|seed): "(\w+)"', texts[1])
    for team in range(1, teams):
        time_us = 1000 * 1.5 ** min(team, 20) * (random.uniform(1, 3) if team > 20 else 1)
        for age in range(VERSIONS):
            for file, text in zip(files, texts, strict=True):
                own = re.sub(r"time_us: [\d.]+", f"time_us: {time_us:.3f}", text).replace(
                    '"team 0"', f'"team {team}"'
                )
                own = own.replace(f'_at: "{file.name[:4]}', f'_at: "{int(file.name[:4]) - 1 - age}')
                own = own.replace("upload: 1\n", f"upload: {team * VERSIONS + age}\n")
                for value in hashes if age else []:
                    own = own.replace(
                        value, hashlib.sha256(f"{value} {team} {age}".encode()).hexdigest()[: len(value)]
                    )
                folder = file.parents[2] / f"team {team}" / file.parent.name
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{int(file.name[:4]) - 1 - age}{file.name[4:]}").write_text(own)


def contest_with(submissions: int) -> Contest:
    served, tokens = start(submissions // VERSIONS, CONTEST.format(weight=1, n=999))
    served.result(tokens[0], served.send(tokens[0], "reduce_sum.cpp", CPU_SUM).json["id"])
    served.stop(signal.SIGTERM)
    clone_first_team(served.folder / "results", len(tokens))
    opjudge("board", served.folder / "results")
    return Contest(served, tokens)


def show_pair(what: str, figures: list[float], unit: str, most_growth: float) -> None:
    small, large = figures
    show(
        what,
        f"{small:.3g} {unit}; {large:.3g} {unit}",
        f"at most {most_growth} times",
        large <= most_growth * small,
    )


def medians(contests: list[Contest], rounds: int, measure: Callable[[Contest], list[float]]) -> list[list[float]]:
    """For each figure, each contest's median, from rounds in alternation."""
    samples = [[measure(contest) for contest in contests] for _ in range(rounds)]
    return [
        [statistics.median(one[place][figure] for one in samples) for place in range(len(contests))]
        for figure in range(len(samples[0][0]))
    ]


def upload(contest: Contest) -> list[float]:
    """The milliseconds until the 202, and until the verdict, for a file that fails to compile at once."""
    token, began = random.choice(contest.tokens[30:]), time.monotonic()
    sent = contest.served.send(token, "reduce_sum.cpp", f"#error {time.time_ns()}\n").json["id"]
    taken = time.monotonic()
    contest.served.result(token, sent)
    return [1000 * (taken - began), 1000 * (time.monotonic() - began)]


def export(contest: Contest) -> list[float]:
    run = opjudge("export", contest.served.folder / "results", "--grades", contest.served.folder / "grades.csv")
    return [run.seconds, run.peak_bytes / 1e6]


def show_memory_over_edits(contest: Contest) -> None:
    megabytes = []
    for weight in range(2, 32):
        contest.set_rules(weight=weight)
        contest.served.call("/api/v1/leaderboard")
        contest.wait_until_idle()
        megabytes.append(contest.resident_megabytes())
    early, late = (statistics.median(part) for part in (megabytes[5:15], megabytes[20:]))
    figure = f"{early:.0f} MB; {late:.0f} MB"
    show(f"memory after 10 and 25 edits, with {len(contest.tokens)} teams", figure, "no growth", late < 1.1 * early)


def served_scale() -> None:
    """An upload, its verdict, `export` and edits of the contest file, at 5,000 and at 50,000 submissions."""
    contests = [contest_with(5000), contest_with(50000)]
    seconds, megabytes = medians(contests, 3, export)
    show_pair("`export`", seconds, "s", 11)
    show_pair("its memory", megabytes, "MB", 11)
    for contest in contests:
        contest.served.start()
        upload(contest)
    taken, judged = medians(contests, 60, upload)
    show_pair("an upload", taken, "ms", 1.25)
    show_pair("from an upload to its verdict", judged, "ms", 1.25)
    for contest in contests:
        show_memory_over_edits(contest)
        contest.served.stop()

    waiting = []
    for contest in contests:  # one after the other, since they would share the CPU
        contest.set_rules(n=998)
        contest.served.start()
        upload(contest)
        waiting.append([figures[0] for figures in medians([contest], 30, upload)])
        contest.served.stop()
    show_pair("an upload while all teams wait to be judged again", [one[0] for one in waiting], "ms", 1.25)
    show_pair("from that to its verdict", [one[1] for one in waiting], "ms", 1.25)
