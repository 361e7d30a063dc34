"""Runs a problem's text as a module, on the judged device and with the modules that its own judge would provide."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from opjudge_tasks.devices import ANY_GPU, is_gpu

MODULE = "opjudge_problem"
FILE = f"{MODULE}.py"  # its name beside an entry
Provider = Callable[[str], Any]  # from a module's name to what stands in for it, or None
loaded_names: set[str] = set()


class OnTheCpu(ast.NodeTransformer):
    """Rewrites the usual ways of naming a GPU. Intercepting PyTorch's calls would add to the reference's time."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and re.fullmatch(rf"{ANY_GPU}(:0)?", node.value):
            node.value = "cpu"
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr == "is_cuda":
            node.attr = "is_cpu"
        if node.attr == "synchronize" and isinstance(node.value, ast.Attribute) and node.value.attr == ANY_GPU:
            node.value.attr = "cpu"
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and node.func.attr == ANY_GPU:
            node.func.attr, node.args, node.keywords = "cpu", [], []
        return self.generic_visit(node)


def load_text(
    source: str, file: str, device: str, provide: Provider = lambda name: None, module_name: str = MODULE
) -> ModuleType:
    """`file` is what tracebacks call it."""

    def importing(name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        provided = provide(name)
        return builtins.__import__(name, scope, local, fromlist, level) if provided is None else provided

    tree = ast.parse(source, file)
    module = sys.modules[module_name] = ModuleType(module_name)
    loaded_names.add(module_name)
    vars(module).update(__file__=file, __builtins__=vars(builtins) | {"__import__": importing})
    exec(compile(tree if is_gpu(device) else OnTheCpu().visit(tree), file, "exec", dont_inherit=True), vars(module))
    return module


def forget_loaded_texts() -> None:
    """Or the next problem, which may import its own module by the same name, would get one of these."""
    while loaded_names:
        sys.modules.pop(loaded_names.pop(), None)
