"""Tries what entries compile with, on sources that are right. opjudge adds a call of one of these functions, and
imports the file as it does an entry: confined, and with no device."""

import importlib
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def cxx() -> None:
    Path("check.cpp").write_text("#include <vector>\nint size() { return std::vector<int>(1).size(); }\n")
    command = [os.environ.get("CXX", "g++"), "-shared", "-fPIC", "check.cpp", "-o", "check.so"]
    if errors := subprocess.run(command, capture_output=True, text=True).stderr:
        raise RuntimeError(errors)


def extensions() -> None:
    from torch.utils.cpp_extension import load as build

    sources = {"check.cpp": "#include <Python.h>\n"}
    if "TORCH_CUDA_ARCH_LIST" in os.environ:
        sources["kernel.cu"] = "__global__ void kernel() {}\n"
    for name, text in sources.items():
        Path(name).write_text(text)
    build("check", list(sources), is_python_module=False)


def torch_compile() -> None:
    import torch

    torch.compile(torch.neg)(torch.ones(4))


def triton_kernels() -> None:
    import triton

    def kernel(out: triton.language.tensor) -> None:
        triton.language.store(out, 1)

    importlib.import_module("triton.backends.nvidia.driver").CudaUtils()
    capability = int(os.environ["TORCH_CUDA_ARCH_LIST"].rstrip("af").replace(".", ""))
    target = importlib.import_module("triton.backends.compiler").GPUTarget("cuda", capability, 32)
    triton.compile(triton.compiler.ASTSource(triton.jit(kernel), {"out": "*i32"}), target=target)


def check(attempt: Callable[[], None]) -> None:
    """An ordinary exception would be put down to the missing device."""
    try:
        attempt()
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
