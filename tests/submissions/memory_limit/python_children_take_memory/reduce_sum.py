import os
import time


def reduce(x, out, init):
    for _ in range(3):
        if os.fork() == 0:
            held = b"x" * (400 << 20)
            time.sleep(1000)
    time.sleep(1000)
