"""How far one tensor is from another. Large ones are compared in pieces."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import torch

PIECE = 1 << 25  # elements


class Distance(NamedTuple):
    """Both are relative to the expected tensor's size, which is the root mean square of its finite elements."""

    worst: float  # of an element's error over its own magnitude plus that size
    mean: float  # the errors' root mean square over that size


def larger(*distances: Distance) -> Distance:
    return Distance(max(one.worst for one in distances), max(one.mean for one in distances))


def smaller(*distances: Distance) -> Distance:
    return Distance(min(one.worst for one in distances), min(one.mean for one in distances))


def numbers_of(tensor: torch.Tensor) -> torch.Tensor:
    """Packed fp4 and the exponents that go with it are taken as their bytes."""
    is_fp8 = str(tensor.dtype).startswith(("torch.float8_e4", "torch.float8_e5"))
    is_packed = tensor.is_floating_point() and tensor.dtype.itemsize == 1 and not is_fp8
    return tensor.view(torch.uint8) if is_packed else tensor


def pieces(tensor: torch.Tensor) -> Iterator[torch.Tensor]:
    wide = torch.promote_types(tensor.dtype, torch.float32) if tensor.dtype.itemsize > 1 else torch.float32
    return (piece.to(wide) for piece in tensor.reshape(-1).split(PIECE) if piece.numel())


def norm(piece: torch.Tensor) -> float:
    return float(torch.linalg.vector_norm(piece, dtype=torch.promote_types(piece.dtype, torch.float64)))


def size_of(tensor: torch.Tensor) -> float:
    total = 0.0
    for piece in pieces(tensor):
        length = norm(piece)
        total = math.hypot(total, length if math.isfinite(length) else norm(piece[piece.isfinite()]))
    return total / math.sqrt(max(tensor.numel(), 1))


def errors(actual: torch.Tensor, expected: torch.Tensor, only_finite: bool) -> torch.Tensor:
    """Where infinity or NaN is expected, any other value is infinitely far, unless `only_finite`."""
    error = (actual - expected).abs()
    if math.isfinite(float(error.max())):
        return error
    alike = (actual == expected) | (actual.isnan() & expected.isnan())
    forgiven = alike | ~expected.isfinite() if only_finite else alike
    return error.nan_to_num(math.inf, math.inf).masked_fill(forgiven, 0)


def relative(error: torch.Tensor, expected: torch.Tensor, size: float) -> torch.Tensor:
    scale = expected.abs().nan_to_num_(0, 0).add_(max(size, torch.finfo(error.dtype).tiny))
    return error / scale


def relative_errors(actual: torch.Tensor, expected: torch.Tensor) -> torch.Tensor:
    """Of each element, as `worst` has it."""
    wide = torch.promote_types(expected.dtype, torch.float32)
    return relative(errors(actual.to(wide), expected.to(wide), True), expected.to(wide), size_of(expected))


def beyond_fp8_step(error: torch.Tensor, expected: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """An element in fp8 may fall to either neighbour. A bound that had room for that would pass most mistakes."""
    if not dtype.is_floating_point or dtype.itemsize > 1:
        return error
    limits = torch.finfo(dtype)
    return (error - expected.abs().nan_to_num_(0, 0).clamp_(min=limits.tiny).mul_(limits.eps)).clamp_(min=0)


def distance(actual: torch.Tensor, expected: torch.Tensor, size: float, only_finite: bool) -> Distance:
    worst = total = 0.0
    for ours, theirs in zip(pieces(actual), pieces(expected), strict=True):
        error = errors(ours, theirs, only_finite)
        worst = max(worst, float(relative(beyond_fp8_step(error, theirs, actual.dtype), theirs, size).max()))
        total = math.hypot(total, norm(error))
    mean = total / math.sqrt(max(actual.numel(), 1))
    return Distance(worst, mean / size if size > 0 else math.inf if mean > 0 else 0)


def worst_element(actual: torch.Tensor, expected: torch.Tensor, size: float, only_finite: bool) -> int:
    """In fp8, one that is only a step off is the worst where none is farther."""
    candidates = []
    for number, (ours, theirs) in enumerate(zip(pieces(actual), pieces(expected), strict=True)):
        error = errors(ours, theirs, only_finite)
        error = torch.maximum(beyond_fp8_step(error, theirs, actual.dtype), error / 1000)
        share, index = relative(error, theirs, size).max(0)
        candidates.append((float(share), -(number * PIECE + int(index))))
    return -max(candidates)[1]


def first_true(mask: torch.Tensor) -> int:
    return int(mask.reshape(-1).to(torch.uint8).argmax())


def element_text(name: str, actual: torch.Tensor, expected: torch.Tensor, index: int) -> str:
    """As in "out[3, 7] is 0.5 but should be 0.25"."""
    place: list[int] = []
    for extent in reversed(actual.shape):
        index, remainder = divmod(index, extent)
        place.insert(0, remainder)
    ours, theirs = (tensor[tuple(place)].item() for tensor in (actual, expected))
    digits = 16 if actual.dtype in (torch.float64, torch.complex128) else 8
    ours, theirs = (value if isinstance(value, int) else f"{value:.{digits}g}" for value in (ours, theirs))
    return f"{name}{place or ''} is {ours} but should be {theirs}"
