"""Lets a runner use the C++ and CUDA extensions that the build step has compiled.

The runner gets a copy of the build step's folder. There the paths differ, so ninja would compile all again.
"""

import contextlib
import hashlib
import importlib
import os
import re
from pathlib import Path
from typing import Any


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


def reuse_builds() -> None:
    folder = os.getcwd()
    # Importing that module asks for the device, which the fork server must not, and takes a while.
    if not is_mentioned(b"cpp_extension"):
        return
    from torch.utils import cpp_extension

    build = cpp_extension._write_ninja_file_and_build_library

    def build_unless_built(**request: Any) -> None:
        texts = [Path(source).read_bytes() for source in request["sources"]]
        flags = sorted(item for item in request.items() if item[0] != "verbose")
        digest = hashlib.sha256(repr((flags, texts)).replace(folder, "").encode()).hexdigest()
        mark = Path(request["build_directory"], f"{request['name']}.opjudge")
        if not mark.exists() or mark.read_text() != digest:
            build(**request)
            mark.write_text(digest)

    cpp_extension._write_ninja_file_and_build_library = build_unless_built
