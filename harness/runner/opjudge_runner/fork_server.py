"""Imports PyTorch once, and forks a process for each request. It never touches a device or reads a request itself.

harness/sandbox/process/forked_child.cpp is the other side.
"""

import array
import contextlib
import ctypes
import gc
import importlib
import json
import os
import select
import signal
import socket
import struct
import sys
import threading
import traceback
from collections.abc import Callable
from typing import NoReturn

from opjudge_tasks.openmp import remove_openmp_registration

OWNER_SOCKET = 3
PR_SET_CHILD_SUBREAPER = 36


def import_if_possible(*names: str) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # an entry that needs it will say what is wrong
            importlib.import_module(name)


def import_ahead() -> dict[str, str]:
    """Returns what PyTorch was built for, or why it cannot be imported."""
    sys.dont_write_bytecode = False
    try:
        import torch
    except Exception as error:
        return {"failure": f"{type(error).__name__}: {error}"}
    import_if_possible("numpy", "triton", "triton.language")
    if torch.version.cuda or torch.version.hip:
        # It hashes all of Triton's own files, once in each process that compiles.
        with contextlib.suppress(ImportError, AttributeError):
            importlib.import_module("triton.runtime.cache").triton_key()
    sys.dont_write_bytecode = True
    return {name: value for name, value in vars(torch.version).items() if value and isinstance(value, str)}


def import_more_ahead() -> None:
    """Most of what torch.compile and torch.use_deterministic_algorithms import. Not the compiler itself, which
    reads variables that an entry may want to set."""
    sys.dont_write_bytecode = False
    import_if_possible("torch.fx.experimental.symbolic_shapes", "torch.distributed.fsdp")
    sys.dont_write_bytecode = True
    gc.freeze()


def receive_request(connection: socket.socket) -> tuple[list[int], list[str]]:
    head, descriptors, _, _ = socket.recv_fds(connection, 8, 8)
    body = connection.recv(struct.unpack("Q", head)[0], socket.MSG_WAITALL)
    return descriptors, [os.fsdecode(part) for part in body.split(b"\0")[:-1]]


def become_runner(descriptors: list[int], request: list[str]) -> None:
    from opjudge_runner import runner

    os.setsid()
    folder, cores, count, *rest = request
    os.sched_setaffinity(0, map(int, cores.split(",")))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variable.partition("=")[::2] for variable in rest[: int(count)])
    # They were received while 0 to 3 were taken, so placing one cannot overwrite another.
    for place, descriptor in enumerate(descriptors, start=1):
        os.dup2(descriptor, place)
    for descriptor in descriptors:
        os.close(descriptor)
    runner.main(rest[int(count) :])


def end_group(leader: int) -> None:
    for target in (-leader, leader):  # at first it leads no group
        with contextlib.suppress(ProcessLookupError):
            os.kill(target, signal.SIGKILL)


def look_after_runner(connection: socket.socket) -> None:
    """Is the runner's parent, and ends all of its processes when it ends or the client has gone."""
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    descriptors, request = receive_request(connection)
    runner = in_new_process(lambda: become_runner(descriptors, request), closing=[connection])
    for descriptor in descriptors:
        os.close(descriptor)

    def end_with_client() -> None:
        with contextlib.suppress(OSError):
            connection.recv(1)
        end_group(runner)

    with contextlib.suppress(OSError):  # here, so that it comes before the status
        connection.sendall(array.array("i", [runner]))
    threading.Thread(target=end_with_client, daemon=True).start()
    # Left unreaped, the runner keeps its group's number from being reused before the group is killed.
    while (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)) and ended.si_pid != runner:
        os.waitpid(ended.si_pid, 0)
    end_group(runner)
    status = os.waitpid(runner, 0)[1]
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-runner, 0)
    with contextlib.suppress(OSError):
        connection.sendall(array.array("i", [status]))


def in_new_process(work: Callable[[], None], closing: list[socket.socket]) -> int:
    if child := os.fork():
        return child
    try:
        remove_openmp_registration()
        for line in closing:
            line.close()
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def main(address: str) -> NoReturn:
    owner = socket.socket(fileno=os.dup(OWNER_SOCKET))
    os.dup2(0, OWNER_SOCKET)
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    listener.bind(b"\0" + address.encode().ljust(107, b"\0"))
    listener.listen()
    facts = import_ahead()
    if "failure" not in facts:
        importlib.import_module("opjudge_runner.runner")
        formats = importlib.import_module("opjudge_tasks.formats")
        for name in formats.names():
            formats.named(name)
    remove_openmp_registration()
    gc.freeze()  # or a runner's first collection would copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    owner.sendall(json.dumps(facts).encode() + b"\n")

    while True:
        if owner in select.select([owner, listener], [], [])[0]:
            if not owner.recv(1):
                os._exit(0)
            import_more_ahead()
            continue
        with listener.accept()[0] as connection:
            credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
            _, user, _ = struct.unpack("iII", credentials)
            if user == os.geteuid():
                in_new_process(lambda: look_after_runner(connection), [owner, listener])  # noqa: B023
