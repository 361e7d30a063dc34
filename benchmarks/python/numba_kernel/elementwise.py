from typing import Any

import numpy
import torch
from numba import cuda

BACKENDS = ["cuda"]
numpy.row_stack = numpy.vstack  # which Numba's CUDA target still uses, and NumPy 2.5 has dropped


@cuda.jit
def add_kernel(a: Any, b: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a[i] + b[i]


def add(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    add_kernel[(len(a) + 255) // 256, 256](*(cuda.as_cuda_array(tensor, sync=False) for tensor in (a, b, out)))
