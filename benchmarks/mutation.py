"""Counts how many one-line faults in right kernels the checks refuse."""

import argparse
import sys
from pathlib import Path

from driver import ROOT, scratch_folder, show
from mutation_rules import Mutant, mutants_of
from problems import entries_for

KERNELS = ROOT / "benchmarks/mutants"
TARGET = 0.99
MUTANTS_OF_A_KERNEL = {"cpu": 40, "cuda": 6}
# The suite `smoke`, without the variants that no kernel here implements.
CONTEST = """extends: smoke
operators:
  topk_pair: {}
  sort_pair: {}
  reduce_sum: {}
  dot: {}
  sincos: {}
  elementwise: {variants: [add_inplace, add_scalar]}
  gemm: {variants: [f32, fp8]}
  topk_rows: {variants: f32}
"""


def equivalent_mutants() -> set[str]:
    """Those that give the right answer for every input. In the file, each is followed by the reason, indented."""
    lines = (KERNELS / "equivalent.txt").read_text().splitlines()
    return {line for line in lines if line and not line.startswith(("#", " "))}


def write_tree(kernels: list[Path], mutants: list[Mutant]) -> Path:
    """A team for each mutant, and a team `right-FOLDER` with each folder's kernels as they are."""
    tree = scratch_folder()
    files = {tree / f"right-{kernel.parent.name}" / kernel.name: kernel.read_text() for kernel in kernels}
    files |= {tree / mutant.name / mutant.kernel.name: mutant.source() for mutant in mutants}
    for path, text in files.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    (tree / "contest.yaml").write_text(CONTEST)
    return tree


def failures_in(tree: Path, backend: str, seed: int | None) -> dict[str, str]:
    """The verdict of each team that has a failed variant."""
    limit = "2s" if backend == "cpu" else "0.3s"
    requests = [{"file": str(file), "team": file.parent.name} for file in sorted(tree.glob("*/*"))]
    failures: dict[str, str] = {}
    for entry in entries_for(requests, contest=tree / "contest.yaml", backend=backend, time_limit=limit, seed=seed):
        team, verdict = entry["team"], entry["verdict"]
        if verdict == "accepted":
            continue
        if team.startswith("right-") or verdict in ("judge_error", "skipped", "unsupported"):
            raise RuntimeError(f"{team} {entry['operator']}: {verdict}: {entry['reason']}")
        failures[team] = verdict
    return failures


def measure(backend: str, kernels: list[Path], each: int, runs: int, seed: int | None = None) -> bool:
    """Judges the first mutants of each kernel, and says whether every run met the target.

    Only the first run has the right kernels and the equivalent mutants, which take longest and must pass.
    """
    equivalent = equivalent_mutants()
    mutants = [mutant for kernel in kernels for mutant in mutants_of(kernel)[:each]]
    all_met = True
    for run in range(runs):
        tree = write_tree(kernels if run == 0 else [], mutants)
        failures = failures_in(tree, backend, None if seed is None else seed + run)
        compiled = [mutant for mutant in mutants if failures.get(mutant.name) != "compile_error"]
        mislabelled = [mutant for mutant in compiled if str(mutant) in equivalent and mutant.name in failures]
        differing = [mutant for mutant in compiled if str(mutant) not in equivalent]
        survivors = [mutant for mutant in differing if mutant.name not in failures]
        if run == 0:
            print(f"      {len(mutants)} mutants: {len(compiled)} compile, and {len(differing)} of those differ")
        refused = len(differing) - len(survivors)
        met = refused >= TARGET * len(differing) > 0 and not mislabelled
        show(f"mutants on {backend}, run {run + 1}", f"{refused} of {len(differing)} refused", ">= 99%", met)
        for mutant in survivors:
            print(f"      survived: {mutant}", flush=True)
        for mutant in mislabelled:
            print(f"      listed as equivalent, but {failures[mutant.name]}: {mutant}", flush=True)
        all_met &= met
        mutants = differing
    return all_met


def kernels_for(backend: str) -> list[Path]:
    return sorted(KERNELS.rglob("*.cpp" if backend == "cpu" else "*.cu"))


def mutants_gpu() -> None:
    """On a GPU: one-line faults in right CUDA kernels that `smoke` refuses, in five runs."""
    measure("cuda", kernels_for("cuda"), MUTANTS_OF_A_KERNEL["cuda"], runs=5)


def mutants_cpu() -> None:
    """One-line faults in right CPU kernels that `smoke` refuses, in five runs."""
    measure("cpu", kernels_for("cpu"), MUTANTS_OF_A_KERNEL["cpu"], runs=5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operators", nargs="*", help="by default all")
    parser.add_argument("--backend", choices=MUTANTS_OF_A_KERNEL, default="cpu")
    parser.add_argument("--each", type=int, help="mutants of each kernel")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, help="of the first run; by default each entry gets a fresh one")
    flags = parser.parse_args()
    kernels = [kernel for kernel in kernels_for(flags.backend) if kernel.stem in (flags.operators or [kernel.stem])]
    if set(flags.operators) - {kernel.stem for kernel in kernels}:
        parser.error(f"{KERNELS} has no kernel for one of these operators")
    each = flags.each or MUTANTS_OF_A_KERNEL[flags.backend]
    return 0 if measure(flags.backend, kernels, each, flags.runs, flags.seed) else 1


if __name__ == "__main__":
    sys.exit(main())
