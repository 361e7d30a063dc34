"""Builds an entry's C++ and CUDA extensions sooner, and lets a runner use those that the build step has compiled.

The runner gets a copy of the build step's folder. There the paths differ, so ninja would compile all again.
"""

import contextlib
import hashlib
import importlib
import os
import re
from pathlib import Path
from typing import Any

import torch

from opjudge_runner import light_headers

FEWER_COLLECTIONS = "--param=ggc-min-heapsize=500000"  # of GCC's garbage, which saves a fifth of its time
MISTAKE_IN_SOURCE = re.compile(r"\d\)?: (fatal )?error: |multiple definition of")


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


def with_light_headers(request: dict[str, Any], precompiled: str, include_folders: list[str]) -> dict[str, Any]:
    def text_of(is_cuda: bool) -> str:
        files = [Path(source) for source in request["sources"] if source.endswith((".cu", ".cuh")) == is_cuda]
        return "".join(file.read_text("utf-8", "replace") for file in files)

    folder = Path(request["build_directory"], "light")
    for_cxx = light_headers.cxx_flags(text_of(is_cuda=False), precompiled, folder / "cxx")
    for_nvcc = light_headers.nvcc_flags(text_of(is_cuda=True), include_folders, folder / "nvcc")
    return request | {
        "extra_cflags": [*request["extra_cflags"], *for_cxx, FEWER_COLLECTIONS],
        "extra_cuda_cflags": [*request["extra_cuda_cflags"], *for_nvcc, f"-Xcompiler={FEWER_COLLECTIONS}"],
        "verbose": False,
    }


def for_architecture(nvcc_flags: list[str], architecture: str) -> list[str]:
    """With `-arch=native` nvcc would ask the device, which the build step does not have."""
    return [
        re.sub(r"^(-arch[= ]|--gpu-architecture[= ]|)native$", rf"\g<1>{architecture}", one) for one in nvcc_flags
    ]


def take_over_builds(precompiled: str, architecture: str, will_build: bool) -> None:
    """`precompiled` is a folder of headers for bindings, or empty. `will_build` is for an entry with no Python."""
    folder = os.getcwd()
    # Importing that module asks for the device, which the fork server must not, and takes a while.
    if not will_build and not is_mentioned(b"cpp_extension"):
        return
    from torch.utils import cpp_extension

    build = cpp_extension._write_ninja_file_and_build_library

    def build_lightly(request: dict[str, Any]) -> bool:
        """What fails so is left to PyTorch's own way, which also gives the usual messages."""
        if torch.version.hip or "-x c++-header" in request["extra_cflags"]:
            return False
        try:
            build(**with_light_headers(request, precompiled, cpp_extension.include_paths()))
        except RuntimeError:
            return False
        return True

    def build_unless_built(**request: Any) -> None:
        request["extra_cuda_cflags"] = for_architecture(request["extra_cuda_cflags"], architecture)
        texts = [Path(source).read_bytes() for source in request["sources"]]
        flags = sorted(item for item in request.items() if item[0] != "verbose")
        digest = hashlib.sha256(repr((flags, texts)).replace(folder, "").encode()).hexdigest()
        mark = Path(request["build_directory"], f"{request['name']}.opjudge")
        built, _, errors = (mark.read_text("utf-8") if mark.exists() else "").partition("\n")
        if built == digest and errors:
            raise RuntimeError(errors)
        if built == digest:
            return
        try:
            if not build_lightly(request):
                build(**request | {"verbose": False})  # or its exception would lack the compiler's errors
        except RuntimeError as error:
            # Many entries catch this and fall back on PyTorch. Each runner would then spend a minute failing again.
            if MISTAKE_IN_SOURCE.search(str(error)):
                mark.write_text(f"{digest}\n{error}", "utf-8")
            raise
        mark.write_text(digest)

    cpp_extension._write_ninja_file_and_build_library = build_unless_built
