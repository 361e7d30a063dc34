"""Lets Python's own library do without what confinement refuses."""

import _multiprocessing
import ctypes
import errno
import mmap
import multiprocessing
import multiprocessing.heap
import multiprocessing.reduction
import os
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

SEMAPHORE_BYTES = 32


def across_folders(rename: Callable[..., None]) -> Callable[..., None]:
    """Before Linux 5.19, Landlock refuses to move a file to another folder, as Triton's cache does."""

    def move(source: Any, target: Any, **folders: Any) -> None:
        try:
            rename(source, target, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or any(folders.values()):
                raise
            beside_target = tempfile.mktemp(dir=os.path.dirname(os.path.abspath(target)))
            if os.path.isdir(source):
                shutil.copytree(source, beside_target, symlinks=True, copy_function=shutil.copyfile)
                rename(beside_target, target)
                shutil.rmtree(source)
            else:
                rename(shutil.copyfile(source, beside_target, follow_symlinks=False), target)
                os.unlink(source)

    return move


class UnnamedSemaphore(_multiprocessing.SemLock):  # type: ignore[misc]
    """A named one would lie in /dev/shm, among other programs' files. Forked processes need no name."""

    def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        memory = mmap.mmap(-1, SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        semaphore = cls._rebuild(address, kind, most, None)
        semaphore.memory = memory
        return semaphore


def adapt() -> None:
    os.rename, os.replace = across_folders(os.rename), across_folders(os.replace)
    _multiprocessing.SemLock = UnnamedSemaphore
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # PyTorch would pass tensors between processes through /dev/shm too. Without its help they are copied.
    reducers = multiprocessing.reduction.ForkingPickler._extra_reducers  # type: ignore[attr-defined]
    for kind in [kind for kind in reducers if kind.__module__.startswith("torch")]:
        del reducers[kind]
