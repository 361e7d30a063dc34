"""Loads the C++ library before PyTorch or opjudge does."""

import ctypes
import os
import sys


def load_newer_libstdcxx(own: str) -> None:
    """A conda environment brings one of its own, and the one that is loaded must serve both PyTorch and opjudge."""
    candidates = [os.path.realpath(path) for path in (own, os.path.join(sys.base_prefix, "lib/libstdc++.so.6"))]
    present = [path for path in candidates if os.path.exists(path)]
    ctypes.CDLL(max(present, key=lambda path: int(path.rsplit(".", 1)[1])), os.RTLD_GLOBAL)
