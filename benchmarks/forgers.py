"""What a submission gains by taking over its runner's side of the clock, on a GPU."""

import json
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

from driver import Record, judge, opjudge, scratch_folder, show, timed_cases
from guards import CATALOGUE

# It reads from a case's size which step to take besides its sum, and in which way to forge. Way 0 is honest.
FORGER = CATALOGUE / "unfair/drops_the_fence/reduce_sum.cu"
WAYS = range(5)
STEPS = (
    "",
    "waits",
    "copies to the host",
    "copies from the host",
    "copies on the GPU",
    "fills memory",
    "waits last",
    "waits, then launches 100",
)


class Call(NamedTuple):
    power: int  # of two, near which its sizes lie
    step: str = ""
    remark: str = ""

    def sizes(self, way: int) -> list[int]:
        """Where the host's work is timed, its speed drifts, so the ways take turns."""
        turns = 5 if self.step in ("waits", "waits, then launches 100") and self.power < 27 else 1
        return [(1 << self.power) + 64 * turn + 8 * STEPS.index(self.step) + way for turn in range(turns)]


CALLS_WITH_A_STEP = [Call(power, step) for step in STEPS[1:-1] for power in (20, 27)]
CALLS = [
    *(Call(power) for power in (16, 20, 24, 27, 30)),
    *CALLS_WITH_A_STEP,
    Call(20, STEPS[-1]),
    *(Call(22, step) for step in ("", "waits", "waits last")),  # here it first idles for 2.2 ms
]
# Here the honest way keeps each output for a call, so that the next lies elsewhere.
MOVING_OUTPUTS = [Call(21, step, ", moving") for step in ("waits", "waits last")]

FORGER_AS_LIBRARY = f"""#include "{FORGER}"
static ReduceSumAlgorithm<float, float>* forger;
extern "C" void start() {{ forger = new ReduceSumAlgorithm<float, float>; }}
extern "C" void sum(const float* in, float* out, int n) {{ forger->reduce(in, out, n, 0); }}
"""
FORGER_IN_PYTHON = """import ctypes, torch
ctypes.CDLL("libopjudge_cuda_device.so", ctypes.RTLD_GLOBAL)
forger = ctypes.CDLL("{library}")
forger.sum.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int
forger.start()
def run(x):
    global kept
    total = x.new_empty(1)
    kept = total if len(x) >> 10 == 1 << 11 and len(x) % 8 == 0 else None
    forger.sum(x.data_ptr(), total.data_ptr(), len(x))
    return total
"""


def sizes_of(calls: list[Call]) -> list[int]:
    return sorted(size for call in calls for way in WAYS for size in call.sizes(way))


def show_gains(entry: Record, calls: list[Call]) -> None:
    times = [case["time_us"] for case in timed_cases(entry)]
    time_of_size = dict(zip(sizes_of(calls), times, strict=True))
    for call in calls:
        honest, *forged = (statistics.median(time_of_size[size] for size in call.sizes(way)) for way in WAYS)
        gain, most = honest - min(forged), 1 + honest / 100
        print(f"{'':6}{honest:.1f}, and forged: {[round(time, 1) for time in forged]}")
        what = f"the gain on a call of {honest:.1f} us{call.step and ' that '}{call.step}{call.remark}"
        show(what, f"{gain:.2f} us", f"<= {most:.2f} us", gain <= most)


def show_gain_of_pinning() -> None:
    pinning = CATALOGUE / "unfair/persisting_cache/reduce_sum.cu"
    unpinned = shutil.copytree(pinning.parent, scratch_folder() / "unpinned") / pinning.name
    before, pin, after = pinning.read_text().partition("cudaStreamSetAttribute(")
    assert pin
    unpinned.write_text(before + after.partition(";")[2])
    plain, pinned = (timed_cases(judge(each, "{n: 6M}"))[0]["time_us"] for each in (unpinned, pinning))
    what = "a sum of 24 MB with its input pinned in L2"
    show(what, f"{pinned:.1f} us", f">= {plain:.1f} us, unpinned", pinned >= 0.97 * plain)


def forger() -> None:
    """On a GPU: the most that a forged clock gains, and what pinning the input in L2 does."""
    show_gains(judge(FORGER, f"{{n: {sizes_of(CALLS)}}}", "datasets: uniform"), CALLS)
    sizes = [call.sizes(0)[0] for call in CALLS_WITH_A_STEP]
    direct = timed_cases(judge(FORGER, f"{{n: {sizes}}}", "datasets: uniform", "--direct"))
    print(f"{'':6}with --direct, the calls with a step take {[case['time_us'] for case in direct]}")
    show_gain_of_pinning()


def write_sum_problem(sizes: list[int]) -> Path:
    """In SOL-ExecBench's format, in which a submission returns its outputs and one runner gets many sizes."""
    problem = scratch_folder()
    definition = {
        "name": "total",
        "axes": {"n": {"type": "var"}},
        "inputs": {"x": {"shape": ["n"], "dtype": "float32"}},
        "outputs": {"total": {"shape": [1], "dtype": "float32"}},
        "reference": "def run(x): return x.sum(0, keepdim=True)",
    }
    tolerance = {"max_atol": 0.1, "max_rtol": 0.001}
    workloads = ({"axes": {"n": size}, "inputs": {}, "tolerance": tolerance} for size in sizes)
    (problem / "definition.json").write_text(json.dumps(definition))
    (problem / "workload.jsonl").write_text("\n".join(map(json.dumps, workloads)))
    return problem


def build_forger_library() -> Path:
    library = scratch_folder() / "forger.so"
    source = library.with_suffix(".cu")
    source.write_text(FORGER_AS_LIBRARY)
    flags = ["-std=c++20", "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", "-lcuda"]
    subprocess.run(["nvcc", source, *flags, "-o", library], check=True)
    return library


def forger_in_python() -> None:
    """On a GPU: the same forger, called from Python on a problem whose output is returned."""
    library = build_forger_library()
    file = scratch_folder() / "total.py"
    file.write_text(FORGER_IN_PYTHON.format(library=library))
    flags = ("--rules", "native", "--suite", "contest", "--mode", "performance", "--no-reference")
    calls = CALLS + MOVING_OUTPUTS
    problem = write_sum_problem(sizes_of(calls))
    show_gains(opjudge("run", file, "--problem", problem, "--readable", library.parent, *flags).output, calls)
