"""A problem in GPU MODE's format, with nested data and an output's buffer in it."""

from typing import Any

import torch
from utils import is_close  # type: ignore[import]


def generate_input(N: int, seed: int, negate: bool = False) -> Any:
    x = torch.randn(N, generator=torch.Generator().manual_seed(seed))
    return x, {"out": torch.zeros(N), "factor": -0.5 if negate is True else 0.5}


def ref_kernel(data: Any) -> Any:
    x, more = data
    torch.mul(x, more["factor"], out=more["out"])
    return more["out"], more["out"].double().sum()


def check_implementation(data: Any, output: Any) -> tuple[bool, str]:
    halves, total = output
    return all(map(is_close, (halves, total), ref_kernel(data))), "they are not the halves"
