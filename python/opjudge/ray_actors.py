"""The two actors behind a Cluster: a judge on each node, and the dispatcher that keeps them and feeds them."""

import asyncio
import contextlib
import itertools
import time
from collections import defaultdict
from typing import Any

import ray
from ray._private.state import available_resources_per_node
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from opjudge.judge import Judge
from opjudge.placement import Node, Placement
from opjudge.result import JudgeError, Result

BETWEEN_LOOKS = 1  # seconds, for nodes that have joined
REST_AFTER_FAILURE = 10  # seconds before a node whose judge has failed gets another
LONGEST_START = 120
LONGEST_WAIT_FOR_A_NODE = 60  # with none that works, before all waiting requests fail
MOST_TRIES = 4  # of a request whose node or judge has died under it

Answer = tuple[int, Result | JudgeError]  # with its request's number


def on_node(node_id: str) -> dict[str, Any]:
    """An actor's options."""
    return {
        "scheduling_strategy": NodeAffinitySchedulingStrategy(node_id, soft=False),
        "num_cpus": 0,
        # One byte. Ray starts an actor that asks for nothing by way of a random node, which may just have died.
        "memory": 1,
        # Ray's record of each call, for its dashboard, would cost as much as the call.
        "enable_task_events": False,
    }


def cause_of(error: BaseException) -> str:
    own = error.cause if isinstance(error, RayTaskError) else error
    return str(own).strip().rpartition("\n")[2] or type(own).__name__


class Answering:
    def __init__(self) -> None:
        self._answers: defaultdict[str, asyncio.Queue[Answer]] = defaultdict(asyncio.Queue)  # by client
        self._tasks: set[asyncio.Task[None]] = set()

    async def take(self, client: str, requests: list[tuple[int, dict[str, Any], str]]) -> None:
        """Each with its number and its problem. A call costs Ray more than a request does us, so they come and go
        several at a time."""
        for number, request, problem in requests:
            self._in_background(self._answer(self._answers[client], number, request, problem))

    async def answers(self, client: str) -> list[Answer]:
        """Waits for at least one."""
        ready = self._answers[client]
        return [await ready.get(), *(ready.get_nowait() for _ in range(ready.qsize()))]

    async def _answer(
        self, ready: asyncio.Queue[Answer], number: int, request: dict[str, Any], problem: str
    ) -> None:
        try:
            ready.put_nowait((number, await self._judge(request, problem)))
        except Exception as error:
            ready.put_nowait((number, JudgeError(cause_of(error))))

    async def _judge(self, request: dict[str, Any], problem: str) -> Result:
        raise NotImplementedError

    def _in_background(self, work: Any) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


class NodeJudge(Answering):
    async def start(self, flags: dict[str, Any]) -> None:
        self._own_judge = Judge(**flags)

    async def _judge(self, request: dict[str, Any], problem: str) -> Result:
        return await asyncio.wrap_future(self._own_judge.submit(request))


class Member(Node):
    """The dispatcher's end of a node's judge."""

    def __init__(self, name: str, cores: int, actor: Any) -> None:
        super().__init__(name, cores)
        self.actor = actor
        self._numbers = itertools.count()
        self._unsent: list[tuple[int, dict[str, Any], str]] = []
        self._waiting: dict[int, asyncio.Future[Result]] = {}
        self._failure = ""

    async def judge(self, request: dict[str, Any], problem: str) -> Result:
        if self._failure:
            raise JudgeError(self._failure)
        loop, number = asyncio.get_running_loop(), next(self._numbers)
        if not self._unsent:
            loop.call_soon(self._send)
        self._unsent.append((number, request, problem))
        self._waiting[number] = loop.create_future()
        return await self._waiting[number]

    def _send(self) -> None:
        requests, self._unsent = self._unsent, []
        self.actor.take.remote("", requests)

    async def pass_answers_on(self) -> str:
        """Until the node or its judge dies. Returns the cause, with which all that waits fails."""
        try:
            while True:
                for number, answer in await self.actor.answers.remote(""):
                    if isinstance(answer, JudgeError):
                        raise answer
                    self._waiting.pop(number).set_result(answer)
        except (RayError, JudgeError) as error:
            self._failure = cause_of(error)
        for waiting in self._waiting.values():
            waiting.set_exception(JudgeError(self._failure))
        return self._failure


class Dispatcher(Answering):
    def __init__(self, flags: dict[str, Any]) -> None:
        super().__init__()
        self._flags = flags
        # Once and for all, since times on a GPU and on a CPU must not mix.
        has_gpus = ray.cluster_resources().get("GPU", 0) > 0
        self._needs_gpus = flags.get("backend") not in ("cpu", ["cpu"]) and (has_gpus or bool(flags.get("backend")))
        self._placement: Placement[asyncio.Future[Any]] = Placement()
        self._resting_until: dict[
            str, float
        ] = {}  # by node, for all that have had a judge; infinite while it lives
        self._causes: dict[str, str] = {}  # of the nodes' last failures
        self._last_with_a_node = time.monotonic()

    async def start(self) -> None:
        await asyncio.gather(*map(self._start_judge, self._new_nodes()))
        if not self._placement.nodes:
            raise self._no_node()
        self._in_background(self._watch_nodes())

    async def _judge(self, request: dict[str, Any], problem: str) -> Result:
        for _ in range(MOST_TRIES):
            place: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
            self._placement.add(problem, place)
            self._hand_out()
            member: Member = await place
            try:
                return await member.judge(request, problem)
            except JudgeError as error:
                cause = str(error)
            finally:
                member.busy -= 1
                self._hand_out()
        raise JudgeError(f"every judge that was given this request has died: {cause}")

    def _hand_out(self) -> None:
        for place, node in self._placement.hand_out():
            place.set_result(node)

    def _no_node(self) -> JudgeError:
        causes = "; ".join(sorted(set(self._causes.values()))) or "none has a free GPU"
        return JudgeError(f"no node of the cluster can judge: {causes}")

    def _new_nodes(self) -> list[Member]:
        """Each with a judge that has all of its free GPUs, and has yet to start."""
        members = []
        free = available_resources_per_node()
        for node in ray.nodes():
            name, cores = node["NodeID"], int(node["Resources"].get("CPU", 0))
            gpus = int(free.get(name, {}).get("GPU", 0))
            is_resting = self._resting_until.get(name, 0) > time.monotonic()
            if not node["Alive"] or is_resting or (gpus if self._needs_gpus else gpus + cores) == 0:
                continue
            self._resting_until[name] = float("inf")
            options = {"num_gpus": gpus, **on_node(name)}
            members.append(Member(name, max(cores, 1), ray.remote(NodeJudge).options(**options).remote()))
        return members

    async def _start_judge(self, member: Member) -> None:
        try:
            await asyncio.wait_for(member.actor.start.remote(self._flags), LONGEST_START)
        except (RayError, asyncio.TimeoutError) as error:
            return self._end_judge(member, cause_of(error))
        self._placement.nodes.append(member)
        self._in_background(self._keep(member))
        self._hand_out()

    async def _keep(self, member: Member) -> None:
        cause = await member.pass_answers_on()
        self._placement.nodes.remove(member)
        self._end_judge(member, cause)

    def _end_judge(self, member: Member, cause: str) -> None:
        ray.kill(member.actor)
        self._causes[member.name] = cause
        self._resting_until[member.name] = time.monotonic() + REST_AFTER_FAILURE

    async def _watch_nodes(self) -> None:
        while True:
            await asyncio.sleep(BETWEEN_LOOKS)
            with contextlib.suppress(RayError):
                for member in self._new_nodes():
                    self._in_background(self._start_judge(member))
            if self._placement.nodes:
                self._last_with_a_node = time.monotonic()
            elif time.monotonic() - self._last_with_a_node > LONGEST_WAIT_FOR_A_NODE:
                for place in self._placement.take_all():
                    place.set_exception(self._no_node())
