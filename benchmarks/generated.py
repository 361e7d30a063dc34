"""How many generated kernels a batch judges on one GPU, and what sharing it does to their times.

$OPJUDGE_EARLIER may name the program of an earlier release, to be measured beside this one.
"""

import collections
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driver import OPJUDGE, scratch_folder, show
from generated_entries import FUNCTIONS, Entry, source_of, training_step, write_problem

Reply = dict[str, Any]
EARLIER_SECONDS = 150  # it would take half an hour over all of them


class Batch:
    """With a cache of its own, which is cold."""

    def __init__(self, program: Path | str = OPJUDGE) -> None:
        self.process = subprocess.Popen(
            [program, "batch", "--backend", "cuda"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"OPJUDGE_CACHE": str(scratch_folder())},
        )

    def replies(self, entries: list[Entry]) -> Iterator[tuple[Entry, Reply]]:
        """In the order in which they come, until all have or the command has ended."""
        requests, answers = self.process.stdin, self.process.stdout
        assert requests is not None and answers is not None

        def send() -> None:
            with contextlib.suppress(BrokenPipeError):
                for number, entry in enumerate(entries):
                    request = {"id": number, "problem": str(entry.problem), "source": entry.source}
                    print(json.dumps(request), file=requests, flush=True)

        threading.Thread(target=send, daemon=True).start()
        for _, line in zip(entries, answers, strict=False):
            reply = json.loads(line)
            yield entries[reply["id"]], reply

    def end(self) -> None:
        self.process.kill()
        self.process.wait()


def time_of(reply: Reply) -> float:
    return float(reply["entry"]["variants"][0]["cases"][0]["time_us"])


def verdicts_a_minute(batch: Batch, entries: list[Entry], name: str) -> float:
    start = time.monotonic()
    verdicts: collections.Counter[str] = collections.Counter()
    surprises = 0
    for entry, reply in batch.replies(entries):
        verdict = reply.get("verdict", "error")
        verdicts[verdict] += 1
        reason = reply.get("reason", reply.get("error"))
        print(
            f"{time.monotonic() - start:.1f} s",
            entry.problem.stem,
            entry.style,
            verdict,
            reason[:200],
            file=sys.stderr,
        )
        surprises += (verdict == "accepted") != entry.is_right or verdict in ("error", "judge_error", "skipped")
    seconds = time.monotonic() - start
    show(
        f"{name}: {verdicts.total()} verdicts in {seconds:.0f} s",
        f"{surprises} are not the ones due",
        "0",
        not surprises,
    )
    print(f"      {dict(verdicts)}")
    return 60 * verdicts.total() / seconds


def generated() -> None:
    """On a GPU: 128 entries for 16 problems, as a trainer sends them, from a cold cache."""
    entries = training_step(scratch_folder())
    batch = Batch()
    rate = verdicts_a_minute(batch, entries, "this release")
    batch.end()
    if "OPJUDGE_EARLIER" not in os.environ:
        return print(f"      {rate:.1f} verdicts a minute")
    batch = Batch(os.environ["OPJUDGE_EARLIER"])
    threading.Timer(EARLIER_SECONDS, batch.end).start()
    earlier = verdicts_a_minute(batch, entries, "the earlier one")
    show("verdicts a minute", f"{rate:.1f} against {earlier:.1f}", ">= 5 times", rate >= 5 * earlier)


def copies(problem: Path, style: str, numbers: range) -> list[Entry]:
    function = next(function for function in FUNCTIONS if function.name == problem.stem)
    return [Entry(problem, style, source_of(function, style, "", 3 * number), True) for number in numbers]


def sharing() -> None:
    """On a GPU: entries that compile nothing; and times taken alone against those taken beside neighbours."""
    problem = write_problem(FUNCTIONS[8], scratch_folder())
    styles = ("torch", "triton")
    batch = Batch()
    alone = {
        style: [time_of(reply) for entry in copies(problem, style, range(5)) for _, reply in batch.replies([entry])]
        for style in styles
    }
    list(batch.replies(copies(problem, "torch", range(100, 140))))  # until every lane has the problem loaded
    start = time.monotonic()
    accepted = sum(
        reply["verdict"] == "accepted" for _, reply in batch.replies(copies(problem, "torch", range(200, 264)))
    )
    each = (time.monotonic() - start) / 64
    show(
        f"64 entries that compile nothing, {accepted} accepted",
        f"{each:.2f} s each",
        "<= 0.3 s",
        accepted == 64 and each <= 0.3,
    )

    mixed = [
        entry
        for number in range(300, 324)
        for style in styles
        for entry in copies(problem, style, range(number, number + 1))
    ]
    replies = list(batch.replies(mixed))
    batch.end()
    for style in styles:
        shared = [time_of(reply) for entry, reply in replies if entry.style == style]
        usual = statistics.median(alone[style])
        within = sum(abs(one - usual) <= 0.01 * usual + 0.3 for one in shared)
        for name, times in (("alone", alone[style]), ("shared", shared)):
            print(f"      {name}: {min(times):.2f} to {max(times):.2f} us")
        figure = f"median {statistics.median(shared):.2f} us, alone {usual:.2f}"
        show(
            f"{style} beside neighbours: {within} of {len(shared)} within the bound",
            figure,
            "1% + 0.3 us",
            within == len(shared),
        )


def load_inline() -> None:
    """On a GPU: the processor time that a typical extension takes to build, by itself and in a judge."""
    folder = scratch_folder()
    entry = copies(write_problem(FUNCTIONS[8], folder), "load_inline at the top", range(1))[0]
    timed = entry.source.replace(
        "extension = build()",
        "import os; before = os.times(); extension = build()\n"
        "print('built in', sum(os.times()[:4]) - sum(before[:4]))",
    )
    (folder / "entry.py").write_text(timed)
    python = os.environ.get("OPJUDGE_PYTHON", "python3")
    variables = os.environ | {"TORCH_EXTENSIONS_DIR": str(folder)}
    with subprocess.Popen([python, folder / "entry.py"], env=variables, stdout=subprocess.PIPE, text=True) as plain:
        batch = Batch()
        ((_, reply),) = batch.replies([Entry(entry.problem, entry.style, timed, True)])
        batch.end()
        logs = plain.communicate()[0], reply["log"]
    alone, judged = (max(map(float, re.findall(r"built in (\S+)", log))) for log in logs)
    figure = f"{judged:.1f} s against {alone:.1f} s"
    show(
        f"load_inline, {reply['verdict']}",
        figure,
        "<= a third",
        reply["verdict"] == "accepted" and judged <= alone / 3,
    )
