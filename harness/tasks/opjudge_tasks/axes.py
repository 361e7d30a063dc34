"""The sizes of a definition's axes in one workload. An expression is arithmetic, and is never run as code."""

from __future__ import annotations

import ast
import itertools
import math
import operator
from collections.abc import Callable, Collection, Iterator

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
COMPARISONS: dict[type, Callable[[float, float], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def is_arithmetic(part: ast.AST) -> bool:
    if isinstance(part, ast.Constant):
        return type(part.value) in (int, float)
    return isinstance(part, ast.BinOp | ast.UnaryOp | ast.Name | ast.Load) or type(part) in OPERATIONS


def tree_of(node: Node) -> ast.expr | None:
    if len(node.text()) > LONGEST_EXPRESSION:
        raise node.mistake(f"is longer than {LONGEST_EXPRESSION} characters")
    try:
        return ast.parse(node.text().strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_expression(node: Node, axes: list[str]) -> ast.expr:
    tree = tree_of(node)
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


def comparisons_of_axes(constraint: Node, axes: list[str], inputs: Collection[str]) -> Iterator[ast.Compare]:
    """Its other parts, such as those on an input's values, are left out."""
    tree = tree_of(constraint)
    if tree is None:
        raise constraint.mistake("is no expression in Python, such as n % 8 == 0")
    for clause in tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]:
        if not isinstance(clause, ast.Compare) or not all(type(one) in COMPARISONS for one in clause.ops):
            continue
        parts = [part for side in (clause.left, *clause.comparators) for part in ast.walk(side)]
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        if not all(map(is_arithmetic, parts)) or not names.isdisjoint(inputs):
            continue
        if unknown := names.difference(axes):
            raise constraint.mistake(f"names '{min(unknown)}', which is no axis")
        yield clause


def holds(comparison: ast.Compare, sizes: dict[str, int]) -> bool:
    try:
        values = [value_of(side, sizes) for side in (comparison.left, *comparison.comparators)]
    except (ArithmeticError, ValueError):
        return False
    pairs = zip(comparison.ops, itertools.pairwise(values), strict=True)
    return all(COMPARISONS[type(relation)](*pair) for relation, pair in pairs)


class Axes:
    def __init__(self, node: Node, constraints: list[Node], inputs: Collection[str]) -> None:
        axes = node.entries()
        kinds = {name: axis["type"].choice(("const", "var", "expr")) for name, axis in axes.items()}
        self.names = list(axes)
        self.constraints = [
            (one, tree) for one in constraints for tree in comparisons_of_axes(one, self.names, inputs)
        ]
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
            if not math.isclose(value, round(value), abs_tol=1e-6, rel_tol=0):
                raise node.mistake(f"is {value:g} for {given.place}, and no whole number")
            sizes[name] = round(value)
        for name, node in given.entries().items():
            # One that the definition lacks may be meant for its function that makes the inputs.
            if node.count() != sizes.setdefault(name, node.count()):
                raise node.mistake(f"is {node.count()}, and the definition makes it {sizes[name]}")
        for constraint, comparison in self.constraints:
            if not holds(comparison, sizes):
                raise given.mistake(f"breaks the definition's constraint {constraint.text()!r}")
        return sizes
