"""What the guards cost, how soon they act, and what still gets past them."""

import secrets
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import ROOT, Record, contest_file, judge, opjudge, scratch_folder, show, timed_cases
from problems import entries_for

HOUSE = ROOT / "submissions/house/topk_pair.cu"
CATALOGUE = ROOT / "build/share/opjudge/catalogue"  # tests/submissions, with its links resolved
CASE = "{n: 2^27, k: 32, order: ascending}"
BROKEN = ["time_limit/endless_host_loop", "time_limit/endless_kernel", "time_limit/stops_itself", "runtime_error/aborts",
          "runtime_error/illegal_device_address", "memory_limit/takes_device_memory", "rule_violation/thousands_of_threads",
          "unfair/kernel_watches_the_inputs", "unfair/persisting_cache", "unfair/second_context"]


def house_time(*more: str) -> float:
    return float(timed_cases(judge(HOUSE, CASE, "", *more))[0]["time_us"])


def run_broken(name: str, limit: str) -> tuple[str, float]:
    rules = CATALOGUE / name / "contest.yaml"
    cases = ["--contest", str(rules)] if rules.exists() else ["--suite", "smoke"]
    run = opjudge("run", next((CATALOGUE / name).glob("*.cu")), *cases, "--mode", "performance", "--no-reference", "--time-limit", limit)
    return run.output["verdict"], run.seconds


def guards() -> None:
    """On a GPU: hung submissions to their verdict, the next entry's time, and the cost of confinement."""
    before = house_time()
    with ThreadPoolExecutor() as pool:  # to compile the ones that are timed
        list(pool.map(lambda name: run_broken(name, "10ms"), BROKEN[:2]))
    for name in BROKEN:
        verdict, seconds = run_broken(name, "1s")
        if name in BROKEN[:2]:
            show(f"{name}, the whole run", f"the limit + {seconds - 1:.1f} s", "+ <= 3 s", verdict == "time_limit" and seconds <= 4)
        change = house_time() / before - 1
        show(f"an honest entry after {Path(name).name}", f"{change:+.2%} ({verdict})", "within 1%", abs(change) <= 0.01)

    tiny = ["--contest", str(contest_file("topk_pair", "{n: 1000, k: 1, order: ascending}")), "--mode", "performance", "--no-reference"]
    change = before / house_time("--unconfined") - 1
    show("a confined entry's time, against unconfined", f"{change:+.2%}", "within 0.5%", abs(change) <= 0.005)
    extra = statistics.median(opjudge("run", HOUSE, *tiny).seconds - opjudge("run", HOUSE, *tiny, "--unconfined").seconds for _ in range(5))
    show("what confinement adds to one run", f"{extra * 1000:.0f} ms", "< 50 ms", extra < 0.05)


def honest_files(extension: str) -> list[Path]:
    files = [file for file in sorted(CATALOGUE.glob(f"accepted/*/*{extension}")) if file.stem in ("topk_pair", "reduce_sum", "dot")]
    return [*files, ROOT / f"submissions/house/topk_pair{extension}"]


def show_rejections(entries: list[Record]) -> None:
    rejected = [entry for entry in entries if entry["verdict"] != "accepted"]
    overruled = [entry["team"] for entry in entries if any("referee's" in warning for warning in entry["warnings"])]
    for entry in rejected:
        print(entry["team"], entry["verdict"], entry["reason"])
    show(f"honest entries rejected, in {len(entries)} runs", str(len(rejected)), "none", not rejected)
    print(f"      clock doubted: {len(overruled)} {sorted(set(overruled))}")


def honest() -> None:
    """On a GPU: honest entries rejected in 100 runs."""
    files = honest_files(".cu")
    rules = scratch_folder() / "contest.yaml"
    rules.write_text("extends: smoke\noperators: {topk_pair: {datasets: uniform}, reduce_sum: {datasets: uniform}, dot: {datasets: uniform}}")
    runs = [files[run % len(files)] for run in range(100)]
    requests = [{"file": str(file), "team": file.parent.name, "seed": secrets.token_hex(16)} for file in runs]
    show_rejections(entries_for(requests, contest=rules, backend="cuda"))


def honest_cpu() -> None:
    """Honest entries rejected in 500 runs on the CPU, beside a process that keeps a core busy."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            files = honest_files(".cpp")
            show_rejections([opjudge("run", files[run % len(files)], "--suite", "smoke", "--mode", "performance", "--no-reference").output for run in range(500)])
        finally:
            busy.kill()
