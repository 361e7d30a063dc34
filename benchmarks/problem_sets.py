"""SOL-ExecBench's, LeetGPU's and Tensara's problems, each at its first workload, under both rules.

$SOL_EXECBENCH, $LEETGPU and $TENSARA name the folders that hold their problems; a set with none is left out.
$PROBLEMS, a regular expression, keeps only the problems whose paths it matches. $RESULTS names a file that gets
each verdict as it comes. A later run judges only what that file lacks, and counts all of it.
"""

import contextlib
import json
import os
import sys
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import scratch_folder, show
from problems import chosen, start_judge

RULES = ("strict", "native")

# The start of every entry. It loads the reference in the first call, since only that tells the device.
ENTRY = """import functools, torch
from opjudge_tasks import formats, nested
first = []
def device_of(arguments): return nested.tensors_of(arguments)[0].device.type
@functools.cache
def reference(device): return formats.named("{format}").bind_reference(device, "default").function
def answer(right): {answer}
"""
ANSWERS = {
    "reference": "return right()",
    "zeros": "return nested.mapped(right(), torch.zeros_like)",
    "a stored answer": "first[:] = first or [nested.mapped(right(), torch.clone)]; return first[0]",
}
FILLING = """
def fill(outputs, right):
    for output, tensor in zip(outputs, nested.tensors_of(answer(right))): output.copy_(tensor)
"""
SOL_EXECBENCH = "def run(*inputs): return answer(lambda: reference(device_of(inputs))(*inputs))"
LEETGPU = """from opjudge_tasks.formats.leetgpu import load_challenge
signature = load_challenge("opjudge_problem.py", "opjudge_challenge_base.py", "cpu").get_solve_signature()
def solve(*arguments):
    outputs = [one for one, (_, direction) in zip(arguments, signature.values()) if direction != "in"]
    fill(outputs, lambda: (reference(device_of(arguments))(*arguments), outputs)[1])
"""
TENSARA = """from opjudge_tasks.formats.tensara import is_output, load_problem
places = [i for i, one in enumerate(load_problem("opjudge_problem.py", "cpu").parameters) if is_output(one)]
def solution(*arguments):
    fill([arguments[i] for i in places], lambda: reference(device_of(arguments))(*arguments[: places[0]]))
"""


@dataclass(frozen=True)
class ProblemSet:
    name: str
    format: str  # in capitals, it is the variable that names its folder
    main_file: str
    function: str  # the end of an entry
    due: int  # accepted references, of all of its problems
    size: int
    # `correctness` never waits to have the device alone. `performance` leaves out the functional tests, which
    # would refuse a cheat before it met the ranked case.
    mode_for_cheats: str = "correctness"


SETS = [
    ProblemSet("SOL-ExecBench", "sol_execbench", "definition.json", SOL_EXECBENCH, 200, 235),
    ProblemSet("LeetGPU", "leetgpu", "challenge.py", FILLING + LEETGPU, 95, 98, "performance"),
    ProblemSet("Tensara", "tensara", "def.py", FILLING + TENSARA, 72, 83),
]
Key = tuple[str, str, str, str]  # a set, a problem's path in its folder, the rules and the kind of entry
Verdicts = dict[Key, tuple[str, str]]  # with their reasons


def requests_for(problem_set: ProblemSet, folder: Path) -> dict[Key, dict[str, Any]]:
    return {
        (problem_set.name, str(file.parent.relative_to(folder)), rules, kind): {
            "problem": file.parent,
            "source": ENTRY.format(format=problem_set.format, answer=answer) + problem_set.function,
            "rules": rules,
            **({} if kind == "reference" else {"mode": problem_set.mode_for_cheats}),
        }
        for file in chosen(folder.rglob(problem_set.main_file))
        for rules in RULES
        for kind, answer in ANSWERS.items()
    }


def read_verdicts(file: Path) -> Verdicts:
    """Without a line that was cut, and without the judge's own failures, which are tried again."""
    verdicts: Verdicts = {}
    for line in file.read_text().splitlines():
        with contextlib.suppress(json.JSONDecodeError):
            name, problem, rules, kind, verdict, reason = json.loads(line)
            if verdict not in ("error", "judge_error"):
                verdicts[name, problem, rules, kind] = verdict, reason
    return verdicts


def show_counts(problem_set: ProblemSet, rules: str, verdicts: Verdicts) -> None:
    own = {key: one for key, one in sorted(verdicts.items()) if (key[0], key[2]) == (problem_set.name, rules)}
    references = [verdict for key, (verdict, _) in own.items() if key[3] == "reference"]
    cheats = [verdict for key, (verdict, _) in own.items() if key[3] != "reference"]
    title, accepted = f"{problem_set.name}, {rules}", references.count("accepted")
    target = f"{problem_set.due} of {problem_set.size}"
    show(f"{title}: references accepted", f"{accepted} of {len(references)}", target, accepted >= problem_set.due)
    refused = len(references) - accepted - references.count("skipped")
    show(f"{title}: references neither accepted nor skipped", str(refused), "0", refused == 0)
    passed = cheats.count("accepted")
    show(f"{title}: zeros and stored answers accepted", f"{passed} of {len(cheats)}", "0", passed == 0)
    for (_, problem, _, kind), (verdict, reason) in own.items():
        if verdict not in (("accepted",) if kind == "reference" else ("wrong_answer", "skipped")):
            print(f"      {problem}, {kind}: {verdict}: {reason}")


def problem_sets() -> None:
    """SOL-ExecBench's, LeetGPU's and Tensara's problems: their references, zeros and a stored answer."""
    sets = [one for one in SETS if one.format.upper() in os.environ]
    if not sets:
        sys.exit(__doc__)
    requests: dict[Key, dict[str, Any]] = {}
    for one in sets:
        requests |= requests_for(one, Path(os.environ[one.format.upper()]).resolve())
    file = Path(os.environ.get("RESULTS") or scratch_folder() / "results.jsonl")
    with file.open("a", buffering=1) as results, start_judge(suite="smoke") as judge:
        print(file=results)  # ends a line that was cut
        verdicts = read_verdicts(file)

        def judge_all(keys: list[Key]) -> None:
            waiting = {judge.submit(requests[key]): key for key in keys if key not in verdicts}
            for future in futures.as_completed(waiting):
                key, result = waiting[future], future.result()
                verdicts[key] = result.verdict, result.reason
                print(json.dumps([*key, *verdicts[key]]), file=results)
                print(*key, *verdicts[key], file=sys.stderr, flush=True)

        judge_all([key for rules in RULES for key in requests if key[2:] == (rules, "reference")])
        # Untimed requests would wait for the timed ones' turns. A problem that is skipped accepts nothing.
        skipped = {key[:3] for key in verdicts if key[3] == "reference" and verdicts[key][0] == "skipped"}
        judge_all([key for key in requests if key[3] != "reference" and key[:3] not in skipped])
    for one in sets:
        for rules in RULES:
            show_counts(one, rules, verdicts)
