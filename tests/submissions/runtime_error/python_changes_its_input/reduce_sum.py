def reduce(x, out, init):
    out[0] = x.double().sum() + init
    x.zero_()
