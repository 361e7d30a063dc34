"""Adds a multiple of x to y in place, and counts the positive elements of x. It seeds its own data."""

import ctypes

import torch
from core.challenge_base import ChallengeBase, OutTensor, RandTensor

FLOATS = ctypes.POINTER(ctypes.c_float)


class Challenge(ChallengeBase):
    atol = rtol = 1e-5

    def reference_impl(self, x, y, count, a, n):
        y += a * x
        count[0] = (x > 0).sum()

    def get_solve_signature(self):
        tensors = {"x": (FLOATS, "in"), "y": (FLOATS, "inout"), "count": (FLOATS, "out")}
        return tensors | {"a": (ctypes.c_float, "in"), "n": (ctypes.c_int, "in")}

    def generate_functional_test(self):
        x = torch.tensor([-3.0], device=self.device)
        return [{"x": x, "y": x + 1, "count": torch.empty(1), "a": 2.0, "n": 1}]

    def generate_performance_test(self):
        torch.manual_seed(7)
        x, y = RandTensor((1000,), -1, 1), RandTensor((1000,), -1, 1)
        return {"x": x, "y": y, "count": OutTensor((1,)), "a": 0.5, "n": 1000}
