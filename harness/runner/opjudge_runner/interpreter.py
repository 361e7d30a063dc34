"""Lets an entry that was written for a GPU run in Triton's interpreter, on a machine that has none."""

from typing import Any

import torch
from opjudge_tasks.devices import ANY_GPU
from torch.overrides import TorchFunctionMode


def on_the_cpu(value: Any) -> Any:
    return "cpu" if isinstance(value, str | torch.device) and str(value).startswith(ANY_GPU) else value


class CpuForCuda(TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function == torch.Tensor.is_cuda.__get__:
            return True
        if function is torch.Tensor.cuda:
            return args[0]
        return function(*map(on_the_cpu, args), **{key: on_the_cpu(value) for key, value in (kwargs or {}).items()})


def mend_loop_bounds() -> None:
    """Triton 3.6 turns a loop's bound into an int in a way that NumPy 2.4 and later refuse."""
    from triton.runtime import interpreter

    patch = interpreter._patch_lang_tensor

    def patch_and_mend(tensor: Any, *more: Any) -> None:
        patch(tensor, *more)
        tensor.__index__ = lambda self: int(self.handle.data.item())

    interpreter._patch_lang_tensor = patch_and_mend


def set_up() -> None:
    mend_loop_bounds()
    CpuForCuda().__enter__()
    torch.cuda.synchronize = lambda device=None: None
