"""A problem of GPU MODE's: a task.yml, and a reference.py that makes, answers and checks the inputs."""

from __future__ import annotations

import ast
import contextlib
import importlib
import inspect
import os
import textwrap
from pathlib import Path
from typing import Any

import torch

from opjudge_tasks import nested, seeding, yaml_file
from opjudge_tasks.description import BadInput, Description, ListedCase, defines, read_source, visible_children
from opjudge_tasks.devices import is_gpu, is_out_of_memory
from opjudge_tasks.layout import converted
from opjudge_tasks.problem import Binding, Call, Case, Finding, Problem, Settings

ABSENT = "-"  # a case's value for an argument that only other cases have
FUNCTIONS = ["generate_input", "ref_kernel", "check_implementation"]


def argument_text(value: yaml_file.Node | None) -> str:
    """As Python would write it."""
    if value is None:
        return ABSENT
    if value.kind == "null":
        return "None"
    if value.kind == "list":
        return f"[{','.join(map(argument_text, value.children))}]"
    return f"'{value.text}'" if value.is_quoted and not value.text.isidentifier() else value.scalar()


def cases_of(benchmarks: yaml_file.Node, tests: yaml_file.Node) -> list[list[ListedCase]]:
    """Every case gets every argument that any has."""
    if not benchmarks.items():
        raise benchmarks.mistake("'benchmarks' lists none, so there is nothing to time")
    arguments = {entry.key: entry for row in benchmarks.items() + tests.items() for entry in row.entries()}
    if "dataset" in arguments:
        raise arguments["dataset"].mistake("opjudge cannot take an argument named 'dataset'")
    return [
        [ListedCase([(key, argument_text(row.find(key))) for key in arguments]) for row in rows.items()]
        for rows in (benchmarks, tests)
    ]


def modules_of(task: yaml_file.Node, folder: Path) -> dict[str, Path]:
    modules = {}
    for file in task["files"].items():
        name, source = file["name"].scalar(), file["source"].scalar()
        if source == "@SUBMISSION@" or name == "eval.py":
            continue
        if Path(name).is_absolute() or ".." in name:
            raise file.mistake("the file's name leads out of the folder")
        if not (folder / source).is_file():
            raise file["source"].mistake(f"{folder / source}: there is no such file")
        modules[name] = folder / source
    return modules


def setting(task: yaml_file.Node, key: str, usual: str) -> str:
    return task[key].scalar().strip().lower() if task.find(key) else usual


def obstacle_in(task: yaml_file.Node, modules: dict[str, Path]) -> str:
    if setting(task, "multi_gpu", "false") == "true":
        return "The problem needs several GPUs, and opjudge judges on one."
    if setting(task, "lang", "py") != "py":
        return "The problem has another interface: it is not for Python."
    reference = read_source(modules["reference.py"]) if "reference.py" in modules else ""
    if missing := [function for function in FUNCTIONS if not defines(reference, function)]:
        return f"The problem has another interface: it has no reference.py with {missing[0]}."
    return ""


def listings_of(folder: Path) -> list[yaml_file.Node]:
    """The problem's rows in the competitions' files beside the competition's folder."""
    listings = []
    for file in sorted(folder.parent.parent.glob("[!.]*.yaml")):
        try:
            for problem in yaml_file.load(file)["problems"].items():
                if (file.parent / problem["directory"].scalar()).resolve() == folder:
                    listings.append(problem)
        except BadInput:
            continue  # it is some other file
    return listings


def describe(named: Path) -> Description:
    task = yaml_file.load(named / "task.yml")
    folder = named.resolve()
    modules = modules_of(task, folder)
    seconds_by = setting(task, "ranking_by", "last")
    if seconds_by not in ("last", "mean", "geom"):
        raise task["ranking_by"].mistake(f"unknown ranking '{seconds_by}'; the choices are last, mean, geom")
    ranked, unranked = cases_of(task["benchmarks"], task["tests"])
    listings = listings_of(folder)
    gpus = next((gpus for source in [task, *listings] if (gpus := source.find("gpus"))), None)
    names = [name.text.lower() for listing in listings if (name := listing.find("name")) and name.text]
    return Description(
        name=folder.name,
        path=folder,
        folder=folder,
        main=modules.get("reference.py", folder / "reference.py").resolve(),
        modules=modules,
        other_files=[folder / "task.yml"] + ([gpus.file] if gpus and gpus.file != task.file else []),
        summary=f"GPU MODE's {folder.name.lower()}",
        statement=task["description"].text if task.find("description") else "",
        interface="def custom_kernel(data): ...  # returns the output",
        variants=["default"],
        ranked=ranked,
        unranked=unranked,
        obstacle=obstacle_in(task, modules),
        seconds_by=seconds_by,
        details={"gpus": [gpu.scalar() for gpu in gpus.items()] if gpus else [], "leaderboards": names},
    )


def describe_competition(file: Path) -> list[Description]:
    descriptions = []
    for problem in yaml_file.load(file)["problems"].items():
        folder = file.parent / problem["directory"].scalar()
        if not (folder / "task.yml").exists():
            raise problem.mistake(f"{folder} has no task.yml")
        descriptions.append(describe(folder))
    return descriptions


def literal(value: int | str) -> Any:
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return {"true": True, "false": False}.get(str(value), value)


class GpuModeProblem(Problem):
    hint = "a GPU MODE problem is a folder with a task.yml"

    @staticmethod
    def find(path: Path, native: bool) -> list[Description]:
        if path.is_dir():
            folders = [path] if (path / "task.yml").exists() else visible_children(path)
            return [describe(folder) for folder in folders if os.path.exists(folder / "task.yml")]
        if path.name in ("task.yml", "reference.py") and path.with_name("task.yml").exists():
            return [describe(path.parent)]
        return describe_competition(path) if path.suffix.lower() in (".yaml", ".yml") else []

    @staticmethod
    def entry_name(operator: str) -> str:
        return "custom_kernel"

    @staticmethod
    def bind(defined: Any, device: str, variant: str, notes: dict[str, Any]) -> Binding:
        return Binding(defined, lambda inputs, outputs: [inputs])

    @staticmethod
    def bind_reference(device: str, variant: str) -> Binding:
        return GpuModeProblem.bind(importlib.import_module("reference").ref_kernel, device, variant, {})

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._module = self.load("reference", FUNCTIONS)
        # A case's keys are in lower case.
        self._spellings = {name.lower(): name for name in inspect.signature(self._module.generate_input).parameters}

    def written_for(self) -> list[str]:
        return list(self.settings.details["gpus"])

    def is_foreign(self, error: BaseException) -> bool:
        gpus = [gpu.partition("_")[0] for gpu in self.written_for()]
        is_listed = any(gpu in self.settings.device_name for gpu in gpus if gpu != "NVIDIA")
        needs_gpu = not is_gpu(self.device) and any(word in str(error).upper() for word in ("CUDA", "NVIDIA"))
        return isinstance(error, ModuleNotFoundError) or needs_gpu or (bool(gpus) and not is_listed)

    def _generate(self, case: Case, seed: int | None, number: int) -> Any:
        """With no seed, from the case's own, which then steps from call to call as in GPU MODE's judge."""
        arguments = {name: literal(value) for name, value in case.parameters.items() if value != ABSENT}
        if "seed" in arguments:
            arguments["seed"] = arguments["seed"] + 13 * number if seed is None else seed % 2**31
        with contextlib.ExitStack() as stack:
            if seed is not None and "seed" not in arguments and not self.settings.is_of_first_release:
                stack.enter_context(seeding.overruling_own_seeds(seed, self.device))
            data = self._module.generate_input(
                **{self._spellings.get(name, name): one for name, one in arguments.items()}
            )
        return nested.mapped(data, lambda tensor: converted(tensor, device=self.device))

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        if self.settings.is_strict:
            return seeding.drawn_on(self.device, seed, lambda: self._generate(case, seed, number))
        return self._generate(case, None if self.settings.native else seed, number)

    def run_reference(self, inputs: Any) -> Any:
        return self._module.ref_kernel(inputs)

    def _own_check(self, call: Call, output: Any) -> str:
        """Older problems return only a message, which is empty for a pass."""
        result = self._module.check_implementation(*nested.mapped([call.inputs, output], torch.clone))
        good, message = result if isinstance(result, tuple) else (not result, result)
        return "" if good else textwrap.shorten(str(message), 300).rstrip(".") or "it gave no reason"

    def _refusal_of_reference(self, call: Call) -> str:
        with self.own_code():
            return self._own_check(call, self.reference(call))

    def check(self, call: Call, output: Any) -> Finding:
        try:
            reason = self._own_check(call, output)
        except Exception as error:  # as when the output is of another kind than it expects
            if is_out_of_memory(error):
                raise
            reason = self.describe(error).rpartition("/")[2]
        if not reason or not self._refusal_of_reference(call):
            return Finding(reason and f"the problem's check says: {reason}")
        # On a rare seed the reference is refused too, and then the call says nothing about the entry.
        with self.own_code():
            listed = Call(call.case, 0, 0, self._generate(call.case, None, 0))
        if refusal := self._refusal_of_reference(listed):
            cause = f"at {call.case.label} it refuses the reference: {refusal}"
            raise self.mistake_in(self._module.check_implementation, cause)
        return Finding()


FORMAT = GpuModeProblem
