"""The entry's files, which lie in the current folder."""

import ast
import importlib.machinery
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def load(file: str, given_names: dict[str, Any]) -> ModuleType:
    """Imports it under its own name, unless that is taken. Triton and torch.compile look a module up by name."""
    name = re.sub(r"\W|^(?=\d)", "_", Path(file).stem)
    name = f"entry_{name}" if name in sys.modules else name
    loader = importlib.machinery.SourceFileLoader(name, os.path.abspath(file))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update(given_names)
    loader.exec_module(module)
    return module


def convert_to_utf8() -> None:
    """A file that is not UTF-8 is read as its first lines declare. Without that, its stray bytes are replaced,
    which does no harm in a comment."""
    declaration = rb"^([ \t]*#.*?coding[:=][ \t]*)([-\w.]+)"
    for file in Path.cwd().rglob("*.[pP][yY]"):
        lines = file.read_bytes().split(b"\n", 2)
        declared = [match[2].decode() for line in lines[:2] if (match := re.match(declaration, line))]
        lines[:2] = [re.sub(declaration, rb"\1utf-8", line) for line in lines[:2]]
        source = b"\n".join(lines)
        try:
            text = source.decode()
        except UnicodeDecodeError:
            text = source.decode(declared[0] if declared else "utf-8", "replace")
        file.write_bytes(text.encode())


def literal(text: str) -> str:
    """A value from the command line as Python source. A bare word is a string."""
    try:
        return repr(ast.literal_eval(text))
    except (ValueError, SyntaxError):
        return repr(text)


def module_constants(tree: ast.Module) -> list[tuple[str, ast.expr]]:
    found = []
    for statement in tree.body:
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            continue
        value = statement.value
        if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("constexpr") and value.args:
            value = value.args[0]
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            if isinstance(target, ast.Name):
                found.append((target.id, value))
            elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                found += zip(map(ast.unparse, target.elts), value.elts, strict=False)
    return found


def set_constants(values: dict[str, str]) -> str:
    """Rewrites the files, keeping their lines' numbers. Returns a name that none assigns at its top level."""
    unused = set(values)
    for file in Path.cwd().rglob("*.[pP][yY]") if values else []:
        lines = file.read_bytes().splitlines(keepends=True)
        for name, value in reversed(module_constants(ast.parse(b"".join(lines), str(file)))):
            if name not in values:
                continue
            unused.discard(name)
            first, last = value.lineno - 1, (value.end_lineno or value.lineno) - 1
            new = f"({literal(values[name])}" + "\n" * (last - first) + ")"
            line = lines[first][: value.col_offset] + new.encode() + lines[last][value.end_col_offset :]
            lines[first : last + 1] = [line]
        file.write_bytes(b"".join(lines))
    return min(unused, default="")
