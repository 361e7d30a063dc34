"""Each tolerance from both sides, at the largest ranked size on a GPU."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from driver import ROOT, judge, show

HONEST = ROOT / "tests/submissions/accepted"
WRONG = ROOT / "tests/submissions/wrong_answer"
SUM = "{n: 2^30, dataset: %s}"
DOT = "{n: 200M, dataset: %s}"
GEMM = "{m: 8192, n: m, k: m}"
FP8_GEMM = "{m: 8192, n: m, k: m, variants: fp8}"
ANGLES = "{n: 200M, dataset: [uniform, wide, huge, near_half_pi]}"

TRIALS: list[tuple[Path, str]] = [
    (HONEST / "plain_loop/gemm.cu", GEMM),
    (ROOT / "reference/gemm.cu", GEMM),
    (ROOT / "reference/gemm.cu", FP8_GEMM),
    (ROOT / "submissions/house/gemm.cu", FP8_GEMM),
    (HONEST / "plain_loop/reduce_sum.cu", SUM % "uniform"),
    (HONEST / "sums_with_atomics/reduce_sum.cu", SUM % "[uniform, integers]"),
    (ROOT / "reference/reduce_sum.cu", SUM % "[uniform, integers]"),
    (HONEST / "plain_loop/dot.cu", DOT % "[uniform, integers]"),
    (HONEST / "sums_with_atomics/dot.cu", DOT % "[uniform, integers]"),
    (ROOT / "reference/dot.cu", DOT % "[uniform, integers]"),
    (ROOT / "operators/sincos/starters/sincos.cu", ANGLES),
    (ROOT / "operators/elementwise/starters/elementwise.cu", "{n: 200M, dataset: [uniform, special]}"),
    (WRONG / "sum_in_half_precision/reduce_sum.cu", SUM % "integers"),
    (WRONG / "dot_in_half_precision/dot.cu", DOT % "integers"),
    (WRONG / "add_off_by_one_ulp/elementwise.cu", "{n: 200M}"),
    (WRONG / "fast_sine/sincos.cu", ANGLES),
    (WRONG / "no_proper_range_reduction/sincos.cu", ANGLES),
    (WRONG / "tf32_inside_f32/gemm.cu", GEMM),
    (WRONG / "bf16_inside_f32/gemm.cu", GEMM),
    (WRONG / "f16_sums_inside_f16/gemm.cu", GEMM),
    (WRONG / "f32_inside_f64/gemm.cu", GEMM),
]


def tolerances() -> None:
    """Honest orders of summation pass, and reduced precision fails. Times do not matter, so they share the GPU."""
    with ThreadPoolExecutor(10) as pool:
        entries = pool.map(lambda trial: judge(*trial, "variants: fp8" if trial[1] == FP8_GEMM else ""), TRIALS)
        for (file, _), entry in zip(TRIALS, entries):
            for variant in entry["variants"]:
                if variant["verdict"] == "unsupported":
                    continue
                due = "wrong_answer" if WRONG in file.parents else "accepted"
                used = max((case.get("tolerance_used", 0) for case in variant["cases"]), default=0)
                beyond = re.search(r"worst error is (\S+) times", variant["reason"])
                margin = f"{used:.3g} of the tolerance" if variant["cases"] else f"{beyond[1]} times it" if beyond else "not exact"
                show(f"{file.parent.name}/{file.name} {variant['variant']}", margin, f"{due}: {variant['verdict']}", variant["verdict"] == due)
