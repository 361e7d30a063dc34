"""The house kernels for rows, for other key types and for GEMM, beside the libraries that people would use.

Each figure is the median of $RUNS judgings, 3 by default, in which the two sides take turns.
"""

import os
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from driver import ROOT, Record, contest_file, opjudge, scratch_folder, show, timed_cases

RUNS = int(os.environ.get("RUNS", "3"))
HOUSE = ROOT / "submissions/house"
OTHER_KEYS = "variants: [f16_u32, bf16_u32, f64_u32, i32_u32, i64_u32]"
PARAMETERS = ("variant", "rows", "columns", "m", "n", "k", "dataset")


def medians(files: list[Path], cases: str, rules: str, of_floor: bool = False) -> list[dict[str, float]]:
    """For each file, by a case's name: its time, or the floor's share of that."""
    contest = contest_file(files[0].stem, cases, rules)
    times: list[dict[str, list[float]]] = [defaultdict(list) for _ in files]
    for _ in range(RUNS):
        for file, own in zip(files, times, strict=True):
            entry = opjudge("run", file, "--contest", contest, "--mode", "performance", "--no-reference").output
            print(file, *(f"{case['time_us']:.1f}" for case in timed_cases(entry)), file=sys.stderr, flush=True)
            for case in timed_cases(entry):
                own[name_of(case)].append(case["floor_us"] / case["time_us"] if of_floor else case["time_us"])
    return [{name: statistics.median(values) for name, values in own.items()} for own in times]


def name_of(case: Record) -> str:
    return " ".join(str(case[key]) for key in PARAMETERS if key in case)


def topk_rows() -> None:
    """On a GPU: the house top-k by rows against torch.topk, and on `normal` data."""
    entry = scratch_folder() / "torch_topk.py"
    entry.write_text("import torch\ndef torch_topk(keys, k, out): out.copy_(torch.topk(keys, k, dim=1).values)\n")
    flags = ["--operators", str(ROOT / "benchmarks/torch_topk"), "--backend", "cuda", "--mode", "performance"]
    rival = timed_cases(opjudge("run", entry, *flags).output)
    shapes = sorted({f"rows: {case['rows']}, columns: {case['columns']}, k: {case['k']}" for case in rival})
    cases = ", ".join(f"{{{shape}, order: descending, dataset: [uniform, normal, mixed]}}" for shape in shapes)
    (own,) = medians([HOUSE / "topk_rows.cu"], f"[{cases}]", "variants: [f32, bf16]")
    speedups = defaultdict(list)
    for case in rival:
        uniform, normal, mixed = (own[name_of(case | {"dataset": one})] for one in ("uniform", "normal", "mixed"))
        speedups[case["variant"]].append(speedup := case["reference_us"] / uniform)
        figure = f"{speedup:.1f}x, {uniform:.1f} against {case['reference_us']:.1f} us"
        show(f"{name_of(case)} (normal {normal:.1f}, mixed {mixed:.1f})", figure, "3x torch.topk", speedup >= 3)
    for variant, values in speedups.items():
        mean = statistics.geometric_mean(values)
        show(f"{variant}, geometric mean", f"{mean:.1f}x", "6x", mean >= 6)


def key_types() -> None:
    """On a GPU: the house top-k against a plain read, and the house sort against CUB, for the other key types."""
    cases = "{n: 2^27, k: [32, 256, 1024], order: descending, dataset: [uniform, normal]}"
    (shares,) = medians([HOUSE / "topk_pair.cu"], cases, OTHER_KEYS, of_floor=True)
    for name, share in shares.items():
        show(f"top-k {name}", f"{share:.1%} of a read", "85%", share >= 0.85)
    sorts = [HOUSE / "sort_pair.cu", ROOT / "benchmarks/cub/sort_pair.cu"]
    own, cub = medians(sorts, "{n: 2^27, order: ascending}", OTHER_KEYS)
    for name, time in own.items():
        show(f"sort {name}", f"{cub[name] / time:.2f}x, {time:.0f} us", "1x CUB", time <= cub[name])


def short_topk() -> None:
    """On a GPU: the house top-k of 1M keys."""
    cases = "{n: 1M, k: [32, 256, 1024], order: descending, dataset: [uniform, normal]}"
    for name, time in medians([HOUSE / "topk_pair.cu"], cases, "")[0].items():
        show(f"top-k {name}", f"{time:.1f} us", "10 us for k <= 256", time <= 10 or " 1024 " in name)


def gemm() -> None:
    """On a GPU: the house GEMM against cuBLAS, and against cuBLASLt's best algorithm."""
    shapes = [(16, 8192, 8192), (8192, 8192, 128), (4096, 14336, 4096), (1000, 1000, 1000)]
    rows = [f"{{m: {m}, n: {n}, k: {k}, variants: f16}}" for m, n, k in shapes]
    rows += ["{m: [512, 1024, 2048, 4000, 4096, 8192], n: m, k: m}"]
    files = [HOUSE / "gemm.cu", ROOT / "reference/gemm.cu", ROOT / "benchmarks/cublaslt/gemm.cu"]
    own, cublas, best = medians(files, f"[{', '.join(rows)}]", "")
    squares: dict[str, list[float]] = defaultdict(list)
    for name, time in own.items():
        variant, m, n, k, _ = name.split()
        is_ranked = m == n == k != "1000"
        target = 0.95 if not is_ranked else 1.05 if m == "4096" and variant in ("f16", "bf16") else 1
        figure = f"{cublas[name] / time:.3f}x; {best[name] / time:.3f}x cuBLASLt; {time:.1f} us"
        show(name, figure, f"{target}x cuBLAS", cublas[name] / time >= target)
        squares[variant] += [cublas[name] / time] if is_ranked else []
    for variant in ("f16", "bf16"):
        mean = statistics.geometric_mean(squares[variant])
        show(f"{variant}, geometric mean", f"{mean:.3f}x", "1.03x cuBLAS", mean >= 1.03)
