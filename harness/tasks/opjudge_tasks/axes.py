"""The sizes of a definition's axes in one workload. An expression is arithmetic, and is never run as code."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable

from opjudge_tasks.json_file import LARGEST_COUNT, Node

LONGEST_EXPRESSION = 400
OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # which overflows where a whole number would take hours
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def is_arithmetic(part: ast.AST) -> bool:
    if isinstance(part, ast.Constant):
        return type(part.value) in (int, float)
    return isinstance(part, ast.BinOp | ast.UnaryOp | ast.Name | ast.Load) or type(part) in OPERATIONS


def parse_expression(node: Node, axes: list[str]) -> ast.expr:
    if len(node.text()) > LONGEST_EXPRESSION:
        raise node.mistake(f"is longer than {LONGEST_EXPRESSION} characters")
    try:
        tree = ast.parse(node.text().strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        tree = None
    if tree is None or not all(map(is_arithmetic, ast.walk(tree))):
        raise node.mistake("must be arithmetic: numbers, axes, brackets and + - * / // % **")
    for part in ast.walk(tree):
        if isinstance(part, ast.Name) and part.id not in axes:
            raise node.mistake(f"names '{part.id}', which is no axis")
    return tree


def value_of(part: ast.expr, sizes: dict[str, int]) -> float:
    if isinstance(part, ast.BinOp):
        return OPERATIONS[type(part.op)](value_of(part.left, sizes), value_of(part.right, sizes))
    if isinstance(part, ast.UnaryOp):
        return OPERATIONS[type(part.op)](value_of(part.operand, sizes))
    return sizes[part.id] if isinstance(part, ast.Name) else float(ast.literal_eval(part))


class Axes:
    def __init__(self, node: Node) -> None:
        axes = node.entries()
        kinds = {name: axis["type"].choice(("const", "var", "expr")) for name, axis in axes.items()}
        self.names = list(axes)
        self.variable = [name for name in axes if kinds[name] == "var"]
        self.constants = {name: axes[name]["value"].count() for name in axes if kinds[name] == "const"}
        waiting = {name: axes[name]["expression"] for name in axes if kinds[name] == "expr"}
        trees = {name: parse_expression(text, self.names) for name, text in waiting.items()}
        self.expressions: dict[str, tuple[Node, ast.expr]] = {}  # each after those that it names
        while waiting:
            ready = [
                name
                for name in waiting
                if not any(getattr(one, "id", "") in waiting for one in ast.walk(trees[name]))
            ]
            if not ready:
                raise next(iter(waiting.values())).mistake("depends on itself, or on an axis that does")
            self.expressions |= {name: (waiting.pop(name), trees[name]) for name in ready}

    def sizes(self, given: Node) -> dict[str, int]:
        """Of all axes, from a workload's `axes`."""
        sizes = self.constants | {name: given[name].count() for name in self.variable}
        for name, (node, tree) in self.expressions.items():
            try:
                value = value_of(tree, sizes)
            except (ArithmeticError, ValueError) as error:
                raise node.mistake(f"fails for {given.place}: {error}") from None
            if not 0 <= value <= LARGEST_COUNT:
                raise node.mistake(f"is no size from 0 to 2**48 for {given.place}")
            sizes[name] = int(value)
        for name, node in given.entries().items():
            # One that the definition lacks may be meant for its function that makes the inputs.
            if node.count() != sizes.setdefault(name, node.count()):
                raise node.mistake(f"is {node.count()}, and the definition makes it {sizes[name]}")
        return sizes
