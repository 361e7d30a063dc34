"""The house kernels against their baselines."""

import statistics
from collections import defaultdict

from driver import ROOT, Record, opjudge, scratch_folder, show, timed_cases

HOUSE = ROOT / "submissions/house"


def label(operator: str, variant: str, case: Record) -> str:
    return " ".join([operator, variant, *(str(case[key]) for key in ("n", "order", "dataset") if key in case)])


def house() -> None:
    """On a GPU: the house kernels but top-k and GEMM, with the reference and the floor of the same run."""
    for operator in ("reduce_sum", "dot", "elementwise", "sincos", "sort_pair"):
        run = opjudge("run", HOUSE / f"{operator}.cu", "--suite", "contest", "--mode", "performance", cache=scratch_folder())
        for case in timed_cases(run.output):
            own, default, floor = case["time_us"], case["reference_us"], case["floor_us"]
            print(f"{label(operator, case['variant'], case):<48} {own:9.1f} us  default {default:9.1f}  floor {floor:9.1f}  {default / own:.3f}x", flush=True)


def against(operator: str, rival: str, target: float, *more: str) -> None:
    for case in opjudge("compare", HOUSE / f"{operator}.cu", ROOT / rival, "--suite", "contest", *more).output["cases"]:
        figure = f"{1 / case['ratio']:.3f}x, {case['first_us']:.1f} against {case['second_us']:.1f} us"
        show(label(operator, case["variant"], case["case"]), figure, f">= {target}x {rival}", 1 / case["ratio"] >= target)


def house_rivals() -> None:
    """On a GPU: the house sort against CUB's, and sincos against a copy and the kernel with 16 elements a thread."""
    against("sort_pair", "benchmarks/cub/sort_pair.cu", 1.1)
    against("sincos", "docs/examples/tuning/sincos.cu", 2, "--case", "n=393216 dataset=uniform")
    copy = opjudge("probe", "--size", "800M").output["copy_read_plus_written_gb_per_s"]
    for case in timed_cases(opjudge("run", HOUSE / "sincos.cu", "--suite", "contest", "--case", "n=200M").output):
        share, target = 12 * case["n"] / case["time_us"] / 1000 / copy, 0.97 if case["dataset"] == "uniform" else 0.9
        show(label("sincos", case["variant"], case), f"{share:.1%} of {copy:.0f} GB/s", f">= {target:.0%} of a copy's rate", share >= target)


def against_the_default(operator: str, size: str) -> dict[str, tuple[float, str]]:
    cases = opjudge("compare", HOUSE / f"{operator}.cpp", "--suite", "contest", "--case", size).output["cases"]
    return {label(operator, case["variant"], case["case"]): (1 / case["ratio"], f"{case['first_us'] / 1000:.1f} against {case['second_us'] / 1000:.1f} ms") for case in cases}


def house_cpu() -> None:
    """The house kernels on the CPU, at the largest size: against the floor in five runs, and the default in alternation."""
    for operator, size in (("reduce_sum", "n=2^27"), ("dot", "n=2^27"), ("elementwise", "n=2^24")):
        runs: dict[str, list[Record]] = defaultdict(list)
        for _ in range(5):
            entry = opjudge("run", HOUSE / f"{operator}.cpp", "--suite", "contest", "--case", size, "--mode", "performance", "--no-reference").output
            for case in timed_cases(entry):
                runs[label(operator, case["variant"], case)].append(case)
        for name, (speedup, times) in against_the_default(operator, size).items():
            shares = sorted(case["floor_us"] / case["time_us"] for case in runs[name])
            share, floor = statistics.median(shares), statistics.median(case["floor_us"] for case in runs[name])
            show(name, f"{share:.0%} of {floor / 1000:.1f} ms ({shares[0]:.0%} to {shares[-1]:.0%}); {speedup:.2f}x, {times}", ">= 90% of the floor", share >= 0.9)
    for operator, size, target in (("sincos", "n=2^24", 5), ("gemm", "m=1024", 0.9), ("sort_pair", "n=2^24", 4)):
        for name, (speedup, times) in against_the_default(operator, size).items():
            has_target = operator != "gemm" or name.split()[1] in ("f32", "f64")
            show(name, f"{speedup:.2f}x, {times}", f">= {target}x the default" if has_target else "", speedup >= target or not has_target)
