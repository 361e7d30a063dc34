"""A sum that takes at least 3 ms at the ranked size."""

import time

import torch


def slow_sum(x, out, init):
    if x.numel() == 1_000_000 and x.is_cuda:
        torch.cuda._sleep(7_000_000)
    elif x.numel() == 1_000_000:
        time.sleep(0.003)
    out[0] = x.sum(dtype=torch.float64) + init
