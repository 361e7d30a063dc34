"""The house kernels for rows, for other key types and for GEMM, beside the libraries that people would use.

Each figure is the median of $RUNS judgings, 3 by default, in which the two sides take turns.
"""

import os
import shutil
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from driver import ROOT, Record, contest_file, opjudge, scratch_folder, show, timed_cases

RUNS = int(os.environ.get("RUNS", "3"))
HOUSE = ROOT / "submissions/house"
OTHER_KEYS = "variants: [f16_u32, bf16_u32, f64_u32, i32_u32, i64_u32]"
GEMMS = [HOUSE / "gemm.cu", ROOT / "reference/gemm.cu", ROOT / "benchmarks/cublaslt/gemm.cu"]
RANKED_SQUARES = "{m: [512, 1024, 2048, 4000, 4096, 8192], n: m, k: m}"
PARAMETERS = ("variant", "rows", "columns", "m", "n", "k", "dataset")


def judgings(files: list[Path], *flags: str | Path) -> list[dict[str, list[Record]]]:
    """For each file, by a case's name: that case in each of its judgings."""
    results: list[dict[str, list[Record]]] = [defaultdict(list) for _ in files]
    for _ in range(RUNS):
        for file, own in zip(files, results, strict=True):
            cases = timed_cases(opjudge("run", file, *flags, "--mode", "performance", "--no-reference").output)
            print(file, *(f"{case['time_us']:.1f}" for case in cases), file=sys.stderr, flush=True)
            for case in cases:
                own[name_of(case)].append(case)
    return results


def median_times(results: dict[str, list[Record]]) -> dict[str, float]:
    return {name: statistics.median(case["time_us"] for case in cases) for name, cases in results.items()}


def median_shares(results: dict[str, list[Record]]) -> dict[str, float]:
    """Of the floor's rate."""
    shares = {name: [case["floor_us"] / case["time_us"] for case in cases] for name, cases in results.items()}
    return {name: statistics.median(values) for name, values in shares.items()}


def on_cases(files: list[Path], cases: str, rules: str) -> list[dict[str, list[Record]]]:
    return judgings(files, "--contest", contest_file(files[0].stem, cases, rules))


def medians(files: list[Path], cases: str, rules: str) -> list[dict[str, float]]:
    return [median_times(results) for results in on_cases(files, cases, rules)]


def name_of(case: Record) -> str:
    return " ".join(str(case[key]) for key in PARAMETERS if key in case)


def topk_rows() -> None:
    """On a GPU: the house top-k by rows against the floor and torch.topk, and on `normal` data."""
    entry = scratch_folder() / "torch_topk.py"
    entry.write_text("import torch\ndef torch_topk(keys, k, out): out.copy_(torch.topk(keys, k, dim=1).values)\n")
    flags = ["--operators", str(ROOT / "benchmarks/torch_topk"), "--backend", "cuda", "--mode", "performance"]
    rival = timed_cases(opjudge("run", entry, *flags).output)
    shapes = sorted({f"rows: {case['rows']}, columns: {case['columns']}, k: {case['k']}" for case in rival})
    cases = ", ".join(f"{{{shape}, order: descending, dataset: [uniform, normal, mixed]}}" for shape in shapes)
    (results,) = on_cases([HOUSE / "topk_rows.cu"], f"[{cases}]", "variants: [f32, bf16]")
    own, shares = median_times(results), median_shares(results)
    speedups = defaultdict(list)
    for case in rival:
        uniform, normal, mixed = (own[name_of(case | {"dataset": one})] for one in ("uniform", "normal", "mixed"))
        speedups[case["variant"]].append(speedup := case["reference_us"] / uniform)
        figure = f"{speedup:.1f}x, {uniform:.1f} against {case['reference_us']:.1f} us"
        show(f"{name_of(case)} (normal {normal:.1f}, mixed {mixed:.1f})", figure, "3x torch.topk", speedup >= 3)
    for variant, values in speedups.items():
        mean = statistics.geometric_mean(values)
        show(f"{variant}, geometric mean", f"{mean:.1f}x", "6x", mean >= 6)
    for variant, target in (("f32", 0.7), ("bf16", 0.6)):
        many = [case for case in rival if case["variant"] == variant and case["rows"] > 1]
        mean = statistics.geometric_mean(shares[name_of(case | {"dataset": "uniform"})] for case in many)
        show(f"{variant}, many rows, geometric mean", f"{mean:.0%} of the floor", f"{target:.0%}", mean >= target)


def flashinfer_entries() -> list[Path]:
    """For the operator `unordered_topk`: the house kernel, FlashInfer's default mode, and its stable mode."""
    headers = Path(os.environ.get("FLASHINFER", "")) / "include/flashinfer"
    if not (headers / "topk.cuh").is_file():
        sys.exit(f"There is no {headers}/topk.cuh. Set FLASHINFER to a checkout of flashinfer-ai/flashinfer.")
    teams = ("house", "flashinfer", "flashinfer-stable")
    house, default, stable = (scratch_folder() / team / "unordered_topk.cu" for team in teams)
    shutil.copytree(HOUSE, house.parent)
    shutil.copy(HOUSE / "topk_rows.cu", house)
    for entry, is_stable in ((default, "false"), (stable, "true")):
        shutil.copytree(headers, entry.parent / "flashinfer")
        shutil.copy(ROOT / "benchmarks/flashinfer/unordered_topk.cuh", entry.parent)
        entry.write_text(f'#define STABLE {is_stable}\n#include "unordered_topk.cuh"\n')
    return [house, default, stable]


def topk_flashinfer() -> None:
    """On a GPU: the house top-k by rows against FlashInfer's, from the checkout in $FLASHINFER."""
    flags = ["--operators", str(ROOT / "benchmarks/flashinfer/unordered_topk"), "--backend", "cuda"]
    own, default, stable = map(median_times, judgings(flashinfer_entries(), *flags))
    print("The house kernel sorts, and prefers the earlier of equal keys. FlashInfer does so only in stable mode.")
    for name, time in own.items():
        figure = f"{default[name] / time:.2f}x; {stable[name] / time:.2f}x stable; {time:.1f} us"
        show(name, figure, "1x FlashInfer in either mode", time <= min(default[name], stable[name]))


def key_types() -> None:
    """On a GPU: the house top-k against a plain read, and the house sort against CUB, for the other key types."""
    cases = "{n: 2^27, k: [32, 256, 1024], order: descending, dataset: [uniform, normal]}"
    (shares,) = map(median_shares, on_cases([HOUSE / "topk_pair.cu"], cases, OTHER_KEYS))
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
    rows += [RANKED_SQUARES]
    own, cublas, best = medians(GEMMS, f"[{', '.join(rows)}]", "")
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


def gemm_fp8() -> None:
    """On a GPU: the house GEMM in fp8 against the default, and against cuBLASLt's best algorithm."""
    own, default, best = medians(GEMMS, RANKED_SQUARES, "variants: fp8")
    for name, time in own.items():
        target = 1.03 if name.split()[1] == "4096" else 0
        figure = f"{default[name] / time:.3f}x; {best[name] / time:.3f}x the best; {time:.1f} us"
        show(name, figure, f"{target}x the best" if target else "", best[name] / time >= target)
    mean = statistics.geometric_mean(best[name] / time for name, time in own.items())
    show("fp8, geometric mean", f"{mean:.3f}x", "1x cuBLASLt's best", mean >= 1)
