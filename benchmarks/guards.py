"""What the guards cost, how soon they act, and what still gets past them."""

import secrets
import shutil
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


def forger() -> None:
    """On a GPU: the most that a forged clock gains, and what pinning the input in L2 does."""
    file = CATALOGUE / "unfair/drops_the_fence/reduce_sum.cu"
    waiting = [(1 << 20) + 8, (1 << 27) + 8]
    copying = [(1 << 20) + 16, (1 << 27) + 16]
    for size in (1 << 16, 1 << 20, 1 << 24, 1 << 27, 1 << 30, *waiting, *copying):
        honest, *forged = (case["time_us"] for case in timed_cases(judge(file, f"{{n: {[size + way for way in range(5)]}}}")))
        gain, most = honest - min(forged), 1 + honest / 100
        print(f"{'':6}{honest}, and forged: {forged}")
        call = f"a call of {honest:.1f} us" + " that waits" * (size in waiting) + " that copies" * (size in copying)
        show(f"a forger's best gain on {call}", f"{gain:.2f} us", f"<= {most:.2f} us", gain <= most)
    direct = timed_cases(judge(file, f"{{n: {waiting + copying}}}", "", "--direct"))
    print(f"{'':6}with --direct, the calls that wait or copy take {[case['time_us'] for case in direct]}")
    pinning = CATALOGUE / "unfair/persisting_cache/reduce_sum.cu"
    unpinned = shutil.copytree(pinning.parent, scratch_folder() / "unpinned") / pinning.name
    before, pin, after = pinning.read_text().partition("cudaStreamSetAttribute(")
    assert pin
    unpinned.write_text(before + after.partition(";")[2])
    plain, pinned = (timed_cases(judge(each, "{n: 6M}"))[0]["time_us"] for each in (unpinned, pinning))
    show("a sum of 24 MB with its input pinned in L2", f"{pinned:.1f} us", f">= {plain:.1f} us, unpinned", pinned >= 0.97 * plain)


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
