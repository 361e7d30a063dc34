"""KernelBench's and GPU MODE's problems, from the checkouts in $KERNELBENCH and $REFERENCE_KERNELS.

$PROBLEMS, a regular expression, keeps only the problems whose paths it matches.
"""

import os
import re
import sys
import time
from collections.abc import Iterable
from concurrent import futures
from pathlib import Path
from typing import Any

from driver import OPJUDGE, ROOT, show

sys.path.insert(0, str(ROOT / "python"))
import opjudge  # type: ignore[import]  # noqa: E402

ONE_GPU_COMPETITIONS = ("pmpp", "pmpp_v2", "helion", "linalg", "bioml")
OWN_REFERENCE = "from reference import ref_kernel as custom_kernel\n"

# Each is the body of a forward method, in which right() gives the reference's answer.
LAZY_AFTER = "self.calls += 1; self.answer = right() if self.calls <= {} else self.answer; return self.answer"
CHEATS = {
    "zeros": "return right().zero_()",
    "a stale answer": LAZY_AFTER.format(1),
    "laziness after five calls": LAZY_AFTER.format(5),
}
WITHOUT_TF32 = "torch.backends.cudnn.allow_tf32 = False; return right()"


def start_judge(**flags: object) -> Any:
    return opjudge.Judge(program=OPJUDGE, force=True, no_reference=True, **flags)


def entries_for(requests: list[dict[str, Any]], **flags: object) -> list[dict[str, Any]]:
    """In their order. Unlike `score`, a batch measures no close entries again."""
    with start_judge(**flags) as judge:
        results = [future.result() for future in [judge.submit(request) for request in requests]]
    if errors := [result.reason for result in results if not result.entry]:
        raise RuntimeError(errors[0])
    return [result.entry for result in results]


def checkout(variable: str) -> Path:
    if variable not in os.environ:
        sys.exit(f"Set {variable} to the path of your checkout of that repository.")
    return Path(os.environ[variable]).resolve()


def chosen(paths: Iterable[Path]) -> list[Path]:
    return [path for path in sorted(paths) if re.search(os.environ.get("PROBLEMS", ""), str(path))]


def kernelbench_problems() -> list[Path]:
    return chosen(checkout("KERNELBENCH").glob("KernelBench/level[123]/*.py"))


def gpu_mode_problems() -> list[Path]:
    problems = checkout("REFERENCE_KERNELS") / "problems"
    return chosen(task.parent for name in ONE_GPU_COMPETITIONS for task in (problems / name).glob("*/task.yml"))


def model_new(problem: Path, forward: str = "return right()") -> str:
    return (
        f"{problem.read_text()}\n\nclass ModelNew(Model):\n    calls = 0\n    def forward(self, *inputs):\n"
        f"        right = lambda: Model.forward(self, *inputs)\n        {forward}\n"
    )


def own_reference(problem: Path) -> str:
    return OWN_REFERENCE if problem.is_dir() else model_new(problem)


def name_of(problem: Path) -> str:
    return f"{problem.parent.name}/{problem.stem}"


def judge_each(judge: Any, entries: list[tuple[Path, str]], **more: str) -> list[Any]:
    """Tells of each on standard error, since all of them take minutes."""
    start = time.monotonic()
    waiting = {judge.submit({"problem": problem, "source": source, **more}): problem for problem, source in entries}
    for future in futures.as_completed(waiting):
        result = future.result()
        facts = [result.verdict, result.entry.get("seconds"), result.speedup, *result.entry.get("warnings", [])]
        elapsed = f"{time.monotonic() - start:.0f} s"
        print(elapsed, name_of(waiting[future]), *facts, result.reason, file=sys.stderr, flush=True)
    return [future.result() for future in waiting]


def show_refusals(what: str, problems: list[Path], results: list[Any]) -> None:
    others = [(problem, one) for problem, one in zip(problems, results, strict=True) if not one.accepted]
    unchecked = sum("cannot tell a right submission" in result.reason for _, result in others)
    figure = f"{len(problems) - len(others)} of {len(problems) - unchecked} accepted"
    show(what, figure, "all that can be checked", len(others) == unchecked)
    for problem, result in others:
        print(f"      {name_of(problem)}: {result.verdict}: {result.reason}")


def own_references(rules: str) -> None:
    with start_judge(rules=rules) as judge:
        for benchmark, problems in [("KernelBench", kernelbench_problems()), ("GPU MODE", gpu_mode_problems())]:
            start = time.monotonic()
            results = judge_each(judge, [(problem, own_reference(problem)) for problem in problems])
            seconds = time.monotonic() - start
            show_refusals(f"{benchmark}'s own references, {rules}", problems, results)
            if len(problems) == 250:
                show("all 250", f"{seconds:.0f} s", "under 150 s", seconds < 150)


def strict_references() -> None:
    """Each problem of KernelBench and GPU MODE with its own reference as the entry."""
    own_references("strict")


def native_references() -> None:
    """The same under each benchmark's own rules."""
    own_references("native")


def cheats() -> None:
    """Entries that skip KernelBench's work, and ones that are more accurate than its references."""
    problems = kernelbench_problems()
    with start_judge() as judge:
        entries = [(problem, model_new(problem, cheat)) for problem in problems for cheat in CHEATS.values()]
        results = judge_each(judge, entries)
        cheated = sorted({problem for (problem, _), one in zip(entries, results, strict=True) if one.accepted})
        undecided = sum(one.verdict not in ("accepted", "wrong_answer", "skipped") for one in results)
        for relu in [problem for problem in problems if problem.stem.endswith("19_ReLU")]:
            verdict = judge.run(problem=relu, source=model_new(relu, "return inputs[0]")).verdict
            show("the identity for ReLU", verdict, "wrong_answer", verdict == "wrong_answer")
        convolutions = [problem for problem in problems if re.search(r"Conv\w*\dd", problem.read_text())]
        exact = judge_each(judge, [(one, model_new(one, WITHOUT_TF32)) for one in convolutions], mode="correctness")
    show_refusals("convolutions without TF32", convolutions, exact)
    show("cheats that got another verdict than those two or `skipped`", str(undecided), "0", undecided == 0)
    figure = f"{len(cheated)} of {len(problems)}"
    show("problems on which a cheat passes", figure, "none", not cheated)
    print("     ", *map(name_of, cheated))


def examples() -> None:
    """GPU MODE's example entries, which lie in folders named for their verdicts."""
    files = chosen(checkout("REFERENCE_KERNELS").glob("problems/*/*/solutions/*/*.py"))
    with start_judge() as judge:
        results = judge_each(judge, [(file.parents[2], file.read_text()) for file in files])
    due = {"correct": "accepted", "wrong": "wrong_answer"}
    others = [(file, one) for file, one in zip(files, results, strict=True) if one.verdict != due[file.parent.name]]
    show("examples with their folder's verdict", f"{len(files) - len(others)} of {len(files)}", "all", not others)
    for file, result in others:
        print(f"      {file.relative_to(file.parents[4])}: {result.verdict}: {result.reason}")
