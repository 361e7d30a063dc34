"""What the guards cost, and how soon they act, on a GPU."""

import statistics

from driver import ROOT, contest_file, judge, opjudge, show, timed_cases

HOUSE = ROOT / "submissions/house/topk_pair.cu"
CASE = "{n: 2^27, k: 32, order: ascending}"


def house_time(*more: str) -> float:
    return float(timed_cases(judge(HOUSE, CASE, "", *more))[0]["time_us"])


def guards() -> None:
    """Hung submissions to their verdict, the next entry's time, and the cost of confinement."""
    tiny = ["--contest", str(contest_file("topk_pair", "{n: 1000, k: 1, order: ascending}")), "--mode", "performance", "--no-reference"]
    before = house_time()
    for name in ("endless_host_loop", "endless_kernel"):
        file = ROOT / "tests/submissions/time_limit" / name / "topk_pair.cu"
        opjudge("run", file, *tiny, "--time-limit", "10ms")  # compiles it
        run = opjudge("run", file, *tiny, "--time-limit", "1s")
        in_time = run.output["verdict"] == "time_limit" and run.seconds <= 4
        show(f"{name}, the whole run", f"the limit + {run.seconds - 1:.1f} s", "+ <= 3 s", in_time)
        change = house_time() / before - 1
        show("  an honest entry straight after it", f"{change:+.2%}", "within 1%", abs(change) <= 0.01)

    change = before / house_time("--unconfined") - 1
    show("a confined entry's time, against unconfined", f"{change:+.2%}", "within 0.5%", abs(change) <= 0.005)
    extra = statistics.median(opjudge("run", HOUSE, *tiny).seconds - opjudge("run", HOUSE, *tiny, "--unconfined").seconds for _ in range(7))
    show("what confinement adds to one run", f"{extra * 1000:.0f} ms", "< 50 ms", extra < 0.05)
