"""A warm batch beside KernelBench's and GPU MODE's own judges, each on a problem's own reference.

Run it with a Python that has what those judges import.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from driver import OPJUDGE, scratch_folder, show
from problems import checkout, chosen, name_of, opjudge, own_reference  # type: ignore[attr-defined]

KERNELBENCH = ["level1/1_*", "level1/19_*", "level2/1_*", "level2/12_*", "level3/1_*"]
GPU_MODE = ["vectoradd_py", "vectorsum_py", "matmul_py"]


def time_kernelbench(problem: Path) -> float:
    """Five checked and 100 timed calls, without the imports."""
    sys.path.insert(0, str(checkout("KERNELBENCH") / "src"))
    from kernelbench.eval import eval_kernel_against_ref  # type: ignore[import]

    start = time.monotonic()
    result = eval_kernel_against_ref(
        problem.read_text(),
        own_reference(problem),
        num_correct_trials=5,
        num_perf_trials=100,
        measure_performance=True,
        check_for_excessive_speedup=False,  # which would time the reference too
    )
    if not result.correctness:
        raise RuntimeError(f"KernelBench refuses {problem}: {result}")
    return time.monotonic() - start


def time_gpu_mode(problem: Path) -> float:
    """Its modes `test` and `leaderboard`, each in a new process as its own runners have it."""
    import yaml  # type: ignore[import]

    task, folder = yaml.safe_load((problem / "task.yml").read_text()), scratch_folder()
    (folder / "submission.py").write_text(own_reference(problem))
    for file in task["files"]:
        if file["source"] != "@SUBMISSION@":
            shutil.copy(problem / file["source"], folder / file["name"])
    start = time.monotonic()
    for mode, cases in [("test", task["tests"]), ("leaderboard", task["benchmarks"])]:
        lines = ["; ".join(f"{key}: {value}" for key, value in case.items()) for case in cases]
        (folder / "cases").write_text("\n".join(lines))
        command, environment = [sys.executable, "eval.py", mode, "cases"], os.environ | {"POPCORN_FD": "1"}
        report = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if "check: pass" not in report.stdout:
            raise RuntimeError(f"GPU MODE refuses {problem}: {report.stdout}{report.stderr}")
    return time.monotonic() - start


def time_opjudge(problems: list[Path]) -> list[float]:
    times = []
    with opjudge.Judge(program=OPJUDGE, force=True, no_reference=True) as judge:
        for problem in problems[-1:] + problems:  # the first only warms the batch
            start = time.monotonic()
            result = judge.run(problem=problem, source=f"{own_reference(problem)}# {time.time()}\n")
            if not result.accepted:
                raise RuntimeError(f"{problem}: {result.reason}")
            times.append(time.monotonic() - start)
    return times[1:]


def other_judges() -> None:
    """How much sooner a warm batch judges an entry than KernelBench's and GPU MODE's own judges do."""
    problems = [next(checkout("KERNELBENCH").glob("KernelBench/" + pattern)) for pattern in KERNELBENCH]
    problems = chosen(problems + [checkout("REFERENCE_KERNELS") / "problems/pmpp_v2" / name for name in GPU_MODE])
    ratios = []
    for problem, seconds in zip(problems, time_opjudge(problems), strict=True):
        theirs = time_gpu_mode(problem) if problem.is_dir() else time_kernelbench(problem)
        ratios.append(theirs / seconds)
        print(f"      {name_of(problem)}: {seconds:.1f} s, and its own judge {theirs:.1f} s", flush=True)
    mean = statistics.geometric_mean(ratios)
    show(f"times as fast, in the geometric mean of {len(ratios)}", f"{mean:.1f}", "5 or more", mean >= 5)
