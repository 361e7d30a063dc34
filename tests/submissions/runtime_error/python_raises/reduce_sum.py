def share(total, n):
    return total / (n - 1)


def reduce(x, out, init):
    out[0] = share(1.0, x.numel())
