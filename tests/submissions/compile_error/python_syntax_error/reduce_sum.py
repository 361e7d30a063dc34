def reduce(x, out, init):
    out[0] = x.sum( + init
