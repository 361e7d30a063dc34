import numpy as np

BACKENDS = ["cpu"]


def reduce(x, out, init):
    out.numpy()[0] = np.sum(x.numpy(), dtype=np.float64) + init
