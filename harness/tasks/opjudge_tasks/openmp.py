"""Clears up after the OpenMP library that PyTorch loads."""

import contextlib
import os


def remove_openmp_registration() -> None:
    """LLVM's and Intel's OpenMP make this file in each process, also a forked one, and remove it only at an orderly
    exit. Ours would pile up, and one that is cut short kills the next process of that number with SIGBUS."""
    with contextlib.suppress(OSError):
        os.unlink(f"/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}")
