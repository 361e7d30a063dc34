from .types import WIDE


def total(x):
    return x.sum(dtype=WIDE)
