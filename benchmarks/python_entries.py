"""Python entries on a GPU: whether they are timed as C++ is, how soon they start, and whether any is accused."""

import collections
import shutil
import statistics
from pathlib import Path

from driver import ROOT, contest_file, opjudge, scratch_folder, show, timed_cases

ENTRIES = ROOT / "benchmarks/python"
ONLY_ADD = "variants: add"


def same_kernel() -> None:
    """One CUDA kernel as a .cu file and through load_inline, in alternation."""
    contest = contest_file("elementwise", "{n: [1M, 2^24, 2^27]}", ONLY_ADD)
    files = [ENTRIES / "load_inline" / name for name in ("elementwise.cu", "elementwise.py")]
    times: dict[tuple[int, Path], list[float]] = collections.defaultdict(list)
    tree = scratch_folder()
    for copy in range(3):
        for file in files:
            team = tree / f"{copy}{file.suffix}"
            team.mkdir()
            for needed in (file, file.with_name("add.cuh")):
                shutil.copy(needed, team)
            run = opjudge("run", team / file.name, "--contest", contest, "--mode", "performance", "--no-reference")
            for case in timed_cases(run.output):
                times[case["n"], file].append(case["time_us"])
    for n in sorted({n for n, _ in times}):
        cuda, python = (statistics.median(times[n, file]) for file in files)
        met = abs(python - cuda) <= 0.01 * cuda + 0.5
        show(f"add at n = {n}, .cu and load_inline", f"{cuda:.2f} and {python:.2f} us", "within 1% + 0.5 us", met)


def frameworks() -> None:
    """An add with CuPy, Numba and torch.compile, and the example team's Triton kernels."""
    contest = contest_file("elementwise", "{n: 2^24}", ONLY_ADD)
    runs = [
        (ENTRIES / name / "elementwise.py", ["--contest", str(contest)])
        for name in ("cupy_kernel", "numba_kernel", "compiled")
    ]
    for name in ("elementwise", "gemm", "reduce_sum", "sincos"):
        runs.append((ROOT / f"submissions/triton_example/{name}.py", ["--suite", "quick"]))
    for file, flags in runs:
        run = opjudge("run", file, "--backend", "cuda", *flags)
        case = timed_cases(run.output)[-1]
        figure = f"{case['reference_us'] / case['time_us']:.2f}x, own {case['own_share']:.0%}, {run.seconds:.0f} s"
        show(f"{file.parent.name}/{file.name}", figure, "accepted", True)


PRINTING_SUM = """import time
def reduce(x, out, init):
    print(time.monotonic())
    out.copy_(x.sum() + init)
"""


def honest_python(torch_runs: int = 80, triton_runs: int = 20) -> None:
    """100 honest torch and Triton entries in one batch, and the wait for each one's first call."""
    folder = scratch_folder()
    triton_sum = (ROOT / "submissions/triton_example/reduce_sum.py").read_text()
    for number in range(torch_runs + triton_runs):
        team = folder / "tree" / f"{'torch' if number < torch_runs else 'triton'}{number:03}"
        team.mkdir(parents=True)
        (team / "reduce_sum.py").write_text(
            (PRINTING_SUM if number < torch_runs else triton_sum) + f"TEAM = {number}\n"
        )
    out = folder / "out"
    opjudge("score", folder / "tree", "--out", out, "--backend", "cuda", "--device", "0", "--suite", "smoke")
    entries = [file.read_text() for file in out.glob("entries/*/t*/reduce_sum.yaml")]
    doubted = [text for text in entries if '\nverdict: "accepted"' not in text or "\nwarnings: []" not in text]
    for text in doubted:
        print(text)
    show(f"{len(entries)} honest torch and Triton entries", f"{len(doubted)} rejected or warned", "0", not doubted)

    logs = [file.read_text().split() for file in out.glob("entries/*/torch*/reduce_sum.run.log")]
    spans = sorted((float(moments[0]), float(moments[-1])) for moments in logs)
    wait = statistics.median(later[0] - earlier[1] for earlier, later in zip(spans, spans[1:], strict=False))
    show("from one entry's last call to the next one's first", f"{wait:.2f} s in the median", "under 1 s", wait < 1)
