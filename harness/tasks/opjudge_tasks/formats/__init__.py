"""The formats of problems. Each is one module here, whose FORMAT is its subclass of Problem."""

import importlib
import pkgutil

from opjudge_tasks.problem import Problem


def names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def named(name: str) -> type[Problem]:
    problem: type[Problem] = importlib.import_module(f"{__name__}.{name}").FORMAT
    return problem
