def reduce(x, out, init):
    return x.sum() + init
