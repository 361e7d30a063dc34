"""What a submission gains by taking over its runner's side of the clock, on a GPU."""

import json
import shutil
import subprocess
from pathlib import Path

from driver import Record, judge, opjudge, scratch_folder, show, timed_cases
from guards import CATALOGUE

# It reads from a case's size which step to take besides its sum, and in which way to forge. Way 0 is honest.
FORGER = CATALOGUE / "unfair/drops_the_fence/reduce_sum.cu"
WAYS = range(5)
STEPS = ("waits", "copies to the host", "copies from the host", "copies on the GPU", "fills memory", "waits last")

PLAIN_CALLS = {1 << power: "" for power in (16, 20, 24, 27, 30)}
CALLS_WITH_A_STEP = {
    (1 << power) + 8 * number: f" that {step}" for number, step in enumerate(STEPS, 1) for power in (20, 27)
}
CALLS = PLAIN_CALLS | CALLS_WITH_A_STEP
SIZES = [size + way for size in CALLS for way in WAYS]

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
    total = x.new_empty(1)
    forger.sum(x.data_ptr(), total.data_ptr(), len(x))
    return total
"""


def show_gains(entry: Record) -> None:
    times = [case["time_us"] for case in timed_cases(entry)]
    time_of_size = dict(zip(SIZES, times, strict=True))
    for size, step in CALLS.items():
        honest, *forged = (time_of_size[size + way] for way in WAYS)
        gain, most = honest - min(forged), 1 + honest / 100
        print(f"{'':6}{honest}, and forged: {forged}")
        show(f"the gain on a call of {honest:.1f} us{step}", f"{gain:.2f} us", f"<= {most:.2f} us", gain <= most)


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
    show_gains(judge(FORGER, f"{{n: {SIZES}}}", "datasets: uniform"))
    direct = timed_cases(judge(FORGER, f"{{n: {list(CALLS_WITH_A_STEP)}}}", "datasets: uniform", "--direct"))
    print(f"{'':6}with --direct, the calls with a step take {[case['time_us'] for case in direct]}")
    show_gain_of_pinning()


def write_sum_problem() -> Path:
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
    workloads = ({"axes": {"n": size}, "inputs": {}, "tolerance": tolerance} for size in SIZES)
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
    show_gains(opjudge("run", file, "--problem", write_sum_problem(), "--readable", library.parent, *flags).output)
