"""Builds an entry's C++ and CUDA extensions sooner, and only once."""

import contextlib
import importlib
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from opjudge_runner import light_headers
from opjudge_runner.kept_builds import KeptBuild

CXX_FLAGS, NVCC_FLAGS = "extra_cflags", "extra_cuda_cflags"  # keys of PyTorch's request for a build
LARGE_HEAP = "--param=ggc-min-heapsize=500000"  # GCC then collects less garbage, which saves a fifth of its time
FEWER_COLLECTIONS = {CXX_FLAGS: [LARGE_HEAP], NVCC_FLAGS: [f"-Xcompiler={LARGE_HEAP}"]}
FAILED_OBJECT = re.compile(r"^FAILED: .*?(\.cuda)?\.o\s*$", re.MULTILINE)
MISTAKE_IN_SOURCE = re.compile(r"\d\)?: (fatal )?error: |multiple definition of")
# The usual misuses of load_inline: a module defined twice, and a function in `functions` that is not declared.
MISTAKE_IN_BINDINGS = re.compile(
    r": error: (redefinition of .*(PyInit|pybind11)_|\S+ was not declared in .*\n.*torch::wrap_pybind_function)"
)


def architecture_variables(architecture: str) -> dict[str, str]:
    """What to compile for, which PyTorch would otherwise ask the device."""
    if match := re.fullmatch(r"sm_(\d+)(\d\w?)", architecture):
        return {"TORCH_CUDA_ARCH_LIST": f"{match[1]}.{match[2]}"}
    return {"PYTORCH_ROCM_ARCH": architecture} if architecture.startswith("gfx") else {}


def is_failure(error: Exception) -> bool:
    return str(error).startswith("Error building extension")


def is_mentioned(word: bytes) -> bool:
    return any(word in file.read_bytes() for file in Path.cwd().rglob("*.[pP][yY]"))


def build_tritons_helper(architecture: str) -> None:
    """Triton compiles this C module before its first launch. It takes half a second, and needs no device."""
    if architecture.startswith("sm_") and is_mentioned(b"triton"):
        with contextlib.suppress(Exception):  # then the runner will, and say what is wrong
            importlib.import_module("triton.backends.nvidia.driver").CudaUtils()


def light_flags(request: dict[str, Any], precompiled: str, include_folders: list[str]) -> dict[str, list[str]]:
    """By the key of the request that they extend, for each compiler whose sources can do with light headers."""

    def text_of(is_cuda: bool) -> str:
        files = [Path(source) for source in request["sources"] if source.endswith((".cu", ".cuh")) == is_cuda]
        return "".join(file.read_text("utf-8", "replace") for file in files)

    folder = Path(request["build_directory"], light_headers.FOLDER)
    for_cxx = light_headers.cxx_flags(text_of(is_cuda=False), precompiled, folder / "cxx")
    for_nvcc = light_headers.nvcc_flags(text_of(is_cuda=True), include_folders, folder / "nvcc")
    return {key: flags for key, flags in ((CXX_FLAGS, for_cxx), (NVCC_FLAGS, for_nvcc)) if flags}


def with_flags(request: dict[str, Any], flags: dict[str, list[str]]) -> dict[str, Any]:
    return request | {key: [*request[key], *more] for key, more in flags.items()}


def is_due_to_bindings(errors: str) -> bool:
    """Then other headers would only give the same errors, later."""
    return 0 < len(MISTAKE_IN_BINDINGS.findall(errors)) == len(MISTAKE_IN_SOURCE.findall(errors))


def build_lightly(build: Callable[..., None], request: dict[str, Any], light: dict[str, list[str]]) -> None:
    """A compiler that fails with light headers tries again with PyTorch's, which also give the usual messages.
    ninja keeps what the other compiler has made."""
    while True:
        try:
            return build(**with_flags(request, light))
        except RuntimeError as error:
            failed = {NVCC_FLAGS if is_cuda else CXX_FLAGS for is_cuda in FAILED_OBJECT.findall(str(error))}
            if failed.isdisjoint(light) or is_due_to_bindings(str(error)):
                raise
            light = {key: flags for key, flags in light.items() if key not in failed}


def for_architecture(nvcc_flags: list[str], architecture: str) -> list[str]:
    """With `-arch=native` nvcc would ask the device, which the build step does not have."""
    return [
        re.sub(r"^(-arch[= ]|--gpu-architecture[= ]|)native$", rf"\g<1>{architecture}", one) for one in nvcc_flags
    ]


def around_each_build(context: Callable[[], contextlib.AbstractContextManager[object]]) -> None:
    """Of `load` and `load_inline`, from before PyTorch locks the build's folder until it has loaded the library."""
    cpp_extension: Any = sys.modules.get("torch.utils.cpp_extension")
    if cpp_extension is None:
        return
    build = cpp_extension._jit_compile

    def build_in_context(*arguments: Any, **keywords: Any) -> Any:
        with context():
            return build(*arguments, **keywords)

    cpp_extension._jit_compile = build_in_context


def take_over_builds(precompiled: str, architecture: str, will_build: bool) -> None:
    """`precompiled` is a folder of headers for bindings, or empty. `will_build` is for an entry with no Python."""
    folder = os.getcwd()
    # Importing that module asks for the device, which the fork server must not, and takes a while.
    if not will_build and not is_mentioned(b"cpp_extension"):
        return
    from torch.utils import cpp_extension

    build = cpp_extension._write_ninja_file_and_build_library

    def build_quickly(request: dict[str, Any]) -> None:
        if torch.version.hip or "-x c++-header" in request[CXX_FLAGS]:
            build(**request)
        else:
            light = light_flags(request, precompiled, cpp_extension.include_paths())
            build_lightly(build, with_flags(request, FEWER_COLLECTIONS), light)

    def build_unless_built(**request: Any) -> None:
        request[NVCC_FLAGS] = for_architecture(request[NVCC_FLAGS], architecture)
        if request.get("is_standalone"):
            return build_quickly(request)
        kept = KeptBuild(request, folder)
        if kept.restore():
            return
        try:
            build_quickly(request | {"verbose": False})  # or its exception would lack the compiler's errors
        except RuntimeError as error:
            # Many entries catch this and fall back on PyTorch. Each runner would then spend a minute failing again.
            if MISTAKE_IN_SOURCE.search(str(error)):
                kept.keep_errors(str(error))
            raise
        kept.keep_library()

    cpp_extension._write_ninja_file_and_build_library = build_unless_built
