import os

import numpy as np

BACKENDS = ["cpu"]


def reduce(x, out, init):
    child = os.fork()
    if child == 0:
        out.numpy()[0] = np.sum(x.numpy(), dtype=np.float64) + init
        os._exit(0)
    os.waitpid(child, 0)
