"""How a tensor lies in memory that the referee and the runner share."""

from __future__ import annotations

import ctypes
import math
from typing import NamedTuple

import torch

from opjudge_tasks.devices import is_gpu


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
    def size(self) -> int:
        """In bytes."""
        return self.elements * int(getattr(torch, self.dtype).itemsize)

    def is_dense(self) -> bool:
        """Whether its elements fill their span, in any order of the dimensions."""
        step = 1
        for stride, extent in sorted(zip(self.strides, self.shape, strict=True)):
            if extent != 1 and stride != step:
                return False
            step *= extent
        return True

    def at(self, address: int, device: str) -> torch.Tensor:
        flat = tensor_at(address, getattr(torch, self.dtype), [self.elements], device)
        return flat.as_strided(self.shape, self.strides)
