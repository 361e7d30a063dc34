"""Chooses a node for each request: one that has its problem loaded, unless that would leave another idle."""

import time
from collections import OrderedDict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

LONG_WAIT = 30  # seconds, after which a request goes before those whose problems are loaded

Waiter = TypeVar("Waiter")


@dataclass(eq=False)
class Node:
    name: str
    cores: int
    busy: int = 0
    problems: OrderedDict[str, None] = field(default_factory=OrderedDict)  # the one that it has met last is last

    @property
    def places(self) -> int:
        """For requests at once. Some wait there, so that no core waits for the network."""
        return max(2 * self.cores, 16)

    def take(self, problem: str) -> None:
        self.busy += 1
        self.problems[problem] = None
        self.problems.move_to_end(problem)
        if len(self.problems) > 2 * self.places:
            self.problems.popitem(last=False)


class Placement(Generic[Waiter]):
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._waiting: dict[str, deque[tuple[float, Waiter]]] = {}  # by problem, with the time of arrival

    def add(self, problem: str, waiter: Waiter) -> None:
        self._waiting.setdefault(problem, deque()).append((time.monotonic(), waiter))

    def take_all(self) -> list[Waiter]:
        waiting, self._waiting = self._waiting, {}
        return [waiter for queue in waiting.values() for _, waiter in queue]

    def hand_out(self) -> Iterator[tuple[Waiter, Node]]:
        """As long as a request waits and a node has a place."""
        while self._waiting and (free := self._free_nodes()):
            problem, node = self._next_pair(free)
            _, waiter = self._waiting[problem].popleft()
            if not self._waiting[problem]:
                del self._waiting[problem]
            node.take(problem)
            yield waiter, node

    def _free_nodes(self) -> list[Node]:
        """The least busy first. None gets more requests than it has cores while another has fewer."""
        free = [node for node in self.nodes if node.busy < node.cores]
        free = free or [node for node in self.nodes if node.busy < node.places]
        return sorted(free, key=lambda node: (node.busy / node.cores, len(node.problems)))

    def _next_pair(self, free: list[Node]) -> tuple[str, Node]:
        unloaded = next(
            (problem for problem in self._waiting if not any(problem in node.problems for node in self.nodes)), None
        )
        if unloaded is not None and time.monotonic() - self._waiting[unloaded][0][0] > LONG_WAIT:
            return unloaded, free[0]
        for node in free:
            if loaded := [problem for problem in node.problems if problem in self._waiting]:
                return min(loaded, key=lambda problem: self._waiting[problem][0][0]), node
        if unloaded is not None:
            return unloaded, free[0]
        return max(self._waiting, key=lambda problem: len(self._waiting[problem])), free[0]
