"""Elementwise operations are bound by memory. A block of 1024 gives each thread two 16-byte loads of each input."""

import torch
import triton
import triton.language as tl
from blocks import own_block

BACKENDS = ["cuda", "hip"]
BLOCK = 1024


@triton.jit
def binary_kernel(
    a: tl.tensor, b: tl.tensor, out: tl.tensor, n: tl.tensor, MULTIPLY: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    offsets, inside = own_block(n, BLOCK)
    x, y = tl.load(a + offsets, mask=inside), tl.load(b + offsets, mask=inside)
    tl.store(out + offsets, x * y if MULTIPLY else x + y, mask=inside)


@triton.jit
def unary_kernel(
    a: tl.tensor, scalar: tl.tensor, out: tl.tensor, n: tl.tensor, COSINE: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    offsets, inside = own_block(n, BLOCK)
    x = tl.load(a + offsets, mask=inside)
    tl.store(out + offsets, tl.cos(x) if COSINE else x + scalar, mask=inside)


def grid_for(a: torch.Tensor) -> tuple[int]:
    return (triton.cdiv(a.numel(), BLOCK),)


def add(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    binary_kernel[grid_for(a)](a, b, out, a.numel(), False, BLOCK)


def multiply(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    binary_kernel[grid_for(a)](a, b, out, a.numel(), True, BLOCK)


def add_inplace(a: torch.Tensor, b: torch.Tensor) -> None:
    add(a, b, a)


def cos(a: torch.Tensor, out: torch.Tensor) -> None:
    unary_kernel[grid_for(a)](a, 0.0, out, a.numel(), True, BLOCK)


def add_scalar(a: torch.Tensor, scalar: float, out: torch.Tensor) -> None:
    unary_kernel[grid_for(a)](a, scalar, out, a.numel(), False, BLOCK)
