from sums import (
    wide,  # a module, not a name
)


def reduce(x, out, init):
    out.copy_(wide.total(x) + init)
