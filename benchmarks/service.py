"""The service under load: a rush before the deadline, kills, the wait for a verdict, and a backlog on a GPU."""

import http.client
import json
import os
import statistics
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import OPJUDGE, ROOT, resident_bytes, scratch_folder, show
from ranks import house_sum
from served import SUBMISSIONS, Served

CPU_SUM = (ROOT / "operators/reduce_sum/starters/reduce_sum.cpp").read_text()


def start(teams: int, contest: str, program: Path = OPJUDGE) -> tuple[Served, list[str]]:
    folder = scratch_folder()
    (folder / "contest.yaml").write_text(contest)
    (folder / "roster.csv").write_text("team\n" + "".join(f"team {number}\n" for number in range(teams)))
    issued = subprocess.check_output(
        [program, "team", "import", "results", "roster.csv", "--format=json"], cwd=folder, stderr=subprocess.DEVNULL
    )
    return Served(folder, program=program), [row["token"] for row in json.loads(issued)]


def edited(source: str) -> str:
    """No cache knows it."""
    return f"{source}\nconstexpr long edit = {time.time_ns()};\n"


def rush_of_500(kills: int, program: Path = OPJUDGE) -> None:
    print(subprocess.check_output([program, "--version"], text=True), end="", flush=True)
    served, tokens = start(500, "extends: smoke\noperators: [reduce_sum]\n", program)
    began = time.monotonic()

    def submit(number: int) -> tuple[str, float]:
        time.sleep(max(0, began + 60 * (number / 500) ** 0.5 - time.monotonic()))  # ever more towards the end
        source, sent = edited(CPU_SUM), time.monotonic()
        while True:
            try:
                answer = served.send(tokens[number], "reduce_sum.cpp", source)
                seconds = time.monotonic() - sent
                served.call("/api/v1/leaderboard")
                return answer.json["id"], seconds
            except (OSError, http.client.HTTPException, ValueError):
                if not kills:
                    raise
                time.sleep(0.05)

    peak = 0
    with ThreadPoolExecutor(64) as clients:
        sending = [clients.submit(submit, number) for number in range(500)]
        for _ in range(kills):
            time.sleep(60 / kills - 0.1)
            served.stop()
            served.start()
        answers = [one.result() for one in sending]
    for line in Path(f"/proc/{served.process.pid}/status").read_text().splitlines():
        peak = int(line.split()[1]) * 1024 if line.startswith("VmHWM") else peak
    with_judge = resident_bytes(served.process.pid)
    stored = sum(
        [one["id"] for one in served.call(SUBMISSIONS, token).json] == [answer[0]]
        for token, answer in zip(tokens, answers, strict=True)
    )
    served.stop()
    show(f"stored exactly once, with {kills} kills", f"{stored} of 500", "all", stored == 500)
    if not kills:
        waits = sorted(1000 * seconds for _, seconds in answers)
        show(
            "half, and 99%, are answered within",
            f"{waits[249]:.1f} ms; {waits[494]:.0f} ms",
            "250 ms",
            waits[494] < 250,
        )
        memory = f"{peak / 1e6:.0f} MB; {with_judge / 1e6:.0f} with its children"
        show("the service's memory at its peak", memory, "300 MB", peak < 300e6)


def rush() -> None:
    """500 teams submit in a minute, while the CPU judges; then with 50 kills. $OPJUDGE_EARLIER goes first."""
    if earlier := os.environ.get("OPJUDGE_EARLIER"):
        rush_of_500(0, Path(earlier))
    rush_of_500(0)
    rush_of_500(50)


def verdict_wait() -> None:
    """`submit` to an idle service against `run`, in alternation, on the CPU."""
    served, tokens = start(1, "extends: smoke\noperators: [reduce_sum]\n")
    file = served.folder / "reduce_sum.cpp"
    environment = os.environ | {"OPJUDGE_SERVER": served.url, "OPJUDGE_TOKEN": tokens[0]}
    seconds: dict[str, list[float]] = {"submit": [], "run": []}
    for _ in range(8):
        for command, times in seconds.items():
            file.write_text(edited(CPU_SUM))
            began = time.monotonic()
            subprocess.run(
                [OPJUDGE, command, file], cwd=served.folder, env=environment, check=True, capture_output=True
            )
            times.append(time.monotonic() - began)
    served.stop()
    submit, run = (statistics.median(times[1:]) for times in seconds.values())
    show("`submit` to the verdict, and `run`", f"{submit:.2f} s and {run:.2f} s", "within 1 s", submit - run < 1)


def measuring_seconds(served: Served) -> float:
    lines = served.call("/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("opjudge_measuring_seconds_total"))


def backlog() -> None:
    """On a GPU: 24 teams submit at once. Pages are served without pause while the second half is judged."""
    cases = "{reduce_sum: {cases: {n: [1M, 2^27]}}}"
    served, tokens = start(24, f"backends: [cuda]\noperators: {cases}\n")
    sent = [(token, served.send(token, "reduce_sum.cu", edited(house_sum())).json["id"]) for token in tokens]
    done = threading.Event()

    def browse() -> None:
        while not done.is_set():
            for path in ("/", "/board", "/api/v1/leaderboard"):
                served.call(path)

    def wait_until_left(count: int) -> None:
        while f"opjudge_submissions_done_total {24 - count}\n" not in served.call("/metrics").text:
            time.sleep(0.02)

    wait_until_left(23)
    began, measured = time.monotonic(), measuring_seconds(served)
    wait_until_left(12)
    browser = threading.Thread(target=browse)
    browser.start()
    wait_until_left(0)
    share = (measuring_seconds(served) - measured) / (time.monotonic() - began)
    done.set()
    browser.join()
    entries = sorted(
        (served.result(*one)["entry"] for one in sent), key=lambda one: str(one["provenance"]["judged_at"])
    )
    served.stop()
    show("the GPU is measuring", f"{share:.1%} of the time", "90%", share >= 0.9)
    for index, size in enumerate(("1M", "2^27")):
        times = [entry["variants"][0]["cases"][index]["time_us"] for entry in entries]
        change = statistics.median(times[12:]) / statistics.median(times[:12]) - 1
        noise = statistics.stdev(times[:12]) / statistics.mean(times[:12])
        show(f"serving pages moves the time at n = {size}", f"{change:+.2%}", f"{noise:.2%}", abs(change) <= noise)
