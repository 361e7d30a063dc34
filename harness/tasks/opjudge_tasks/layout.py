"""How a tensor lies in memory that the referee and the runner share."""

from __future__ import annotations

import ctypes
import math
from typing import Any, NamedTuple

import torch

from opjudge_tasks.devices import is_gpu

LEAST_DENSITY = 1 / 4  # of the rows in which the referee's clock samples an output


class Place(NamedTuple):
    """Where a returned output lies, in bytes. harness/backends/output_places.hpp has the same fields."""

    buffer: int = 0
    offset: int = 0
    rows: int = 0
    row_bytes: int = 0
    pitch: int = 0


class DeviceMemory:
    def __init__(self, address: int, size: int) -> None:
        self.__cuda_array_interface__ = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}


def tensor_at(address: int, dtype: torch.dtype, shape: list[int], device: str) -> torch.Tensor:
    size = math.prod(shape) * torch.empty(0, dtype=dtype).element_size()
    if size == 0:
        return torch.empty(shape, dtype=dtype, device=device)
    if not is_gpu(device):
        raw = torch.frombuffer((ctypes.c_char * size).from_address(address), dtype=torch.uint8)
    else:
        raw = torch.as_tensor(DeviceMemory(address, size), device=device)
    return raw.view(dtype).view(shape)


class Layout(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @staticmethod
    def of(tensor: torch.Tensor) -> Layout:
        return Layout(str(tensor.dtype).removeprefix("torch."), tuple(tensor.shape), tensor.stride())

    @staticmethod
    def row_major(dtype: torch.dtype, shape: torch.Size) -> Layout:
        strides = tuple(math.prod(shape[i + 1 :]) for i in range(len(shape)))
        return Layout(str(dtype).removeprefix("torch."), tuple(shape), strides)

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def span(self) -> int:
        """In elements, from its first to its last."""
        last = sum((extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True))
        return last + 1 if self.elements else 0

    @property
    def size(self) -> int:
        """In bytes."""
        return self.span * int(getattr(torch, self.dtype).itemsize)

    def is_dense(self) -> bool:
        """Whether its elements fill their span, in any order of the dimensions."""
        step = 1
        for stride, extent in sorted(zip(self.strides, self.shape, strict=True)):
            if extent != 1 and stride != step:
                return False
            step *= extent
        return True

    def place_at(self, buffer: int, offset: int) -> Place | None:
        """It is one row, unless it is a view with wide gaps. None if even its rows are mostly gaps."""
        dimensions = zip(self.strides, self.shape, strict=True)
        steps = [(stride, count) for stride, count in dimensions if count > 1 and stride > 0]
        elements = math.prod(count for _, count in steps)
        if elements >= LEAST_DENSITY * self.span:
            return Place(buffer, offset, 1, self.size, self.size)
        stride, rows = max(steps)
        row = self.span - (rows - 1) * stride
        itemsize = self.size // self.span
        place = Place(buffer, offset, rows, row * itemsize, stride * itemsize)
        return place if elements // rows >= LEAST_DENSITY * row else None

    def at(self, address: int, device: str) -> torch.Tensor:
        flat = tensor_at(address, getattr(torch, self.dtype), [self.span], device)
        return flat.as_strided(self.shape, self.strides)


def span_of(tensor: torch.Tensor) -> torch.Tensor:
    """A flat view from its first element to its last, with what lies in the gaps."""
    return tensor.as_strided([Layout.of(tensor).span], [1])


def converted(tensor: torch.Tensor, **conversion: Any) -> torch.Tensor:
    """As Tensor.to, which would close gaps and repeat what is shared."""
    return span_of(tensor.detach().resolve_conj()).to(**conversion).as_strided(tensor.shape, tensor.stride())


def copy_of(tensor: torch.Tensor, dtype: torch.dtype | None = None) -> torch.Tensor:
    return converted(tensor, dtype=dtype or tensor.dtype, copy=True)


def have_same_bits(one: torch.Tensor, other: torch.Tensor) -> bool:
    integers = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
    if one.is_complex():
        one, other = torch.view_as_real(one.resolve_conj()), torch.view_as_real(other.resolve_conj())
    dtype = integers[one.dtype.itemsize]
    return bool(torch.equal(one.detach().resolve_neg().view(dtype), other.detach().resolve_neg().view(dtype)))
