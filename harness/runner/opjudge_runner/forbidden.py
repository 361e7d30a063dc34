"""Notices a library's kernels on the CPU, where no driver sees them. On a GPU the runner's C++ half does that."""

import threading
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

FILLS_AND_COPIES = (
    *("empty", "new_empty", "resize_", "set_", "_unsafe_view", "lift_fresh", "_local_scalar_dense"),
    *("zero", "new_zeros", "ones", "new_ones", "full", "new_full", "fill", "scalar_tensor"),
    *("copy_", "_to_copy", "clone", "cat"),
)


class KernelWatch(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, report: Callable[[str], None]) -> None:
        super().__init__()
        self._report = report

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = operator.overloadpacket.__name__
        only_a_view = operator.is_view or torch.Tag.inplace_view in operator.tags
        if operator.namespace == "aten" and not only_a_view and not name.startswith(FILLS_AND_COPIES):
            self._report(f"torch's {name}")
        return operator(*args, **(kwargs or {}))


def watched(function: Callable[..., Any], report: Callable[[str], None]) -> Callable[..., Any]:
    """NumPy's kernels cannot be watched, so giving it a tensor counts as running one."""

    def under_watch(work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any) -> Any:
            with KernelWatch(report):
                return work(*args)

        return run

    def reporting(export: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any, **kwargs: Any) -> Any:
            report("NumPy on a tensor")
            return export(*args, **kwargs)

        return run

    def start_under_watch(thread: Any) -> None:
        thread.run = under_watch(thread.run)
        start(thread)

    for name in ("numpy", "__dlpack__"):
        setattr(torch.Tensor, name, reporting(getattr(torch.Tensor, name)))
    start = threading.Thread.start
    setattr(threading.Thread, "start", start_under_watch)  # noqa: B010
    return under_watch(function)
