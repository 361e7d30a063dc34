"""The speed of the house top-k, and of the judge itself."""

import re
import subprocess
import time

from driver import ROOT, Record, judge, judge_defaults, opjudge, scratch_folder, show, timed_cases

OPERATORS = sorted(folder.name for folder in (ROOT / "operators").iterdir())
HOUSE = ROOT / "submissions/house"
EVERY_K = "k: [32, 50, 100, 256, 1024]"


def share_of_read(case: Record) -> float:
    return float(case["floor_us"] / case["time_us"])


def topk() -> None:
    """The house top-k on a GPU, against a plain read of the keys measured in the same run."""
    cases = timed_cases(judge(HOUSE / "topk_pair.cu", f"{{n: [1M, 2^27, 2^29, 2^30], {EVERY_K}}}"))
    for power in (27, 29, 30):
        worst = min((case for case in cases if case["n"] == 2**power), key=share_of_read)
        figure = f"{worst['time_us']:.1f} us, {share_of_read(worst):.1%} of a read"
        show(f"house top-k, n = 2^{power}, slowest k and order", figure, ">= 90%", share_of_read(worst) >= 0.9)
    for label, ks, limit in (("k <= 256", range(257), 16), ("k = 1024", [1024], 22)):
        slowest = max(case["time_us"] for case in cases if case["n"] == 10**6 and case["k"] in ks)
        show(f"house top-k, n = 1M, {label}", f"{slowest:.1f} us", f"<= {limit} us", slowest <= limit)

    datasets = "uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided, shared_prefix, special, nan"
    worst = min(timed_cases(judge(HOUSE / "topk_pair.cu", f"{{n: 2^27, k: [32, 1024], dataset: [{datasets}]}}")), key=share_of_read)
    reads = 1 / share_of_read(worst)
    show(f"house top-k, n = 2^27, worst dataset ({worst['dataset']})", f"{worst['time_us']:.0f} us, {reads:.2f} reads", "<= 3", reads <= 3)

    runs = [timed_cases(judge(HOUSE / "topk_pair.cu", "{n: [2^27, 2^29, 2^30], k: [32, 1024], order: descending}")) for _ in range(5)]
    spread = max(max(times) / min(times) - 1 for times in zip(*([case["time_us"] for case in run] for run in runs)))
    show("the same entry five times, n >= 2^27, widest case", f"{spread:.2%}", "<= 0.5%", spread <= 0.005)


def topk_cpu() -> None:
    """The house top-k on the CPU, against the floor, which there is 85% of the best plain read's time."""
    for case in timed_cases(judge(HOUSE / "topk_pair.cpp", "{n: 2^26, k: [32, 1024]}")):
        figure = f"{case['time_us'] / 1000:.2f} ms, {share_of_read(case):.0%} of the floor's rate"
        show(f"house top-k on the CPU, n = 2^26, k = {case['k']}, {case['order']}", figure, ">= 80%", share_of_read(case) >= 0.8)


def judge_speed() -> None:
    """How long a GPU's contest sweep and a first `run` take."""
    sweep, _ = judge_defaults("cuda", "contest", ["topk_pair"])
    show("contest sweep of the default top-k", f"{sweep.seconds:.1f} s", "< 10 s", sweep.seconds < 10)
    show("its host memory, all processes", f"{sweep.peak_bytes / 2**30:.2f} GiB", "< 2 GiB", sweep.peak_bytes < 2**31)

    folder = scratch_folder()
    (folder / "unit.cu").write_text(f'#include "{HOUSE}/topk_pair.cu"\ntemplate class TopkPairAlgorithm<float, unsigned>;\n')
    command = ["nvcc", "-std=c++20", "-O3", "-arch=native", "-cudart", "shared", "-shared", "--no-device-link", "-Xcompiler=-fPIC", "unit.cu"]
    for _ in range(2):  # the first time, nvcc itself may have to come from the disk
        start = time.monotonic()
        subprocess.run(command, cwd=folder, check=True)
        compiler = time.monotonic() - start
    run = opjudge("run", HOUSE / "topk_pair.cu", cache=folder / "cache")
    timed_cases(run.output)
    show("run, quick suite, cold cache", f"nvcc's {compiler:.1f} s + {run.seconds - compiler:.1f} s", "+ <= 3 s", run.seconds - compiler <= 3)


def defaults() -> None:
    """All seven defaults on a GPU, and their times beside the same libraries timed plainly."""
    program = scratch_folder() / "plain"
    subprocess.run(["nvcc", "-std=c++20", "-O3", "-arch=native", "--extended-lambda", ROOT / "benchmarks/plain_libraries.cu", "-lcublas", "-o", program], check=True)
    run, results = judge_defaults("cuda", "contest", OPERATORS)
    show("contest suite of all seven defaults", f"{run.seconds:.1f} s", "<= 90 s", run.seconds <= 90)
    show("its host memory, all processes", f"{run.peak_bytes / 2**30:.2f} GiB", "< 2 GiB", run.peak_bytes < 2**31)
    for line in subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines():
        operator, variant, plain, rested = line.split()
        entry = next(results.glob(f"entries/*/reference/{operator}.yaml")).read_text()
        block = entry.split(f'variant: "{variant}"')[1].split("- variant:")[0]
        judged, floor = map(float, re.findall(r"time_us: ([\d.]+).*floor_us: ([\d.]+)", block)[-1])
        gap = judged / float(plain) - 1
        show(f"{operator} {variant}, largest size (floor {floor:.0f} us)", f"{judged:.1f} us, plainly {plain}: {gap:+.1%}", "within 2%", abs(gap) <= 0.02)
        if operator == "gemm":
            gap = judged / float(rested) - 1
            show("  the same, with a rest between the plain calls", f"plainly {rested}: {gap:+.1%}", "within 2%", abs(gap) <= 0.02)
            print(f"{'':6}  at size 512: {re.findall('time_us: ([0-9.]+)', block)[0]} us")


def smoke_cpu() -> None:
    """The smoke suite of all references on the CPU."""
    run, _ = judge_defaults("cpu", "smoke", OPERATORS)
    show("smoke suite of all references on the CPU", f"{run.seconds:.1f} s", "<= 30 s on two cores", run.seconds <= 30)
