"""Builds an entry's C++ and CUDA extensions sooner, and lets a runner use those that the build step has compiled.

The runner gets a copy of the build step's folder. There the paths differ, so ninja would compile all again.
Each build's library, or its errors, are therefore kept under a digest of what was asked for.
"""

import contextlib
import hashlib
import importlib
import os
import re
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from opjudge_runner import light_headers

CXX_FLAGS, NVCC_FLAGS = "extra_cflags", "extra_cuda_cflags"  # keys of PyTorch's request for a build
LARGE_HEAP = "--param=ggc-min-heapsize=500000"  # GCC then collects less garbage, which saves a fifth of its time
FEWER_COLLECTIONS = {CXX_FLAGS: [LARGE_HEAP], NVCC_FLAGS: [f"-Xcompiler={LARGE_HEAP}"]}
FAILED_OBJECT = re.compile(r"^FAILED: .*?(\.cuda)?\.o\s*$", re.MULTILINE)
MISTAKE_IN_SOURCE = re.compile(r"\d\)?: (fatal )?error: |multiple definition of")
# The usual misuses of load_inline: a module defined twice, and a function in `functions` that is not declared.
MISTAKE_IN_BINDINGS = re.compile(
    r": error: (redefinition of .*(PyInit|pybind11)_|\S+ was not declared in .*\n.*torch::wrap_pybind_function)"
)
KEPT_BUILDS = ".opjudge-builds"  # a folder beside the entry
LIGHT_HEADERS = ".opjudge-headers"  # one in a build's own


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

    folder = Path(request["build_directory"], LIGHT_HEADERS)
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


def files_named_in(text: bytes, own_folder: str) -> set[tuple[str, bytes]]:
    """Those of the entry's, and those that they name in turn: headers and objects that a build may read."""
    files = [one for one in Path(own_folder).rglob("*") if LIGHT_HEADERS not in one.parts and one.is_file()]
    found: set[tuple[str, bytes]] = set()
    while text:
        words = set(re.findall(rb"[\w.+\x80-\xff-]+", text))
        named = {one for one in files if os.fsencode(one.name.rpartition(" ")[2]) in words}
        files = [one for one in files if one not in named]
        contents = {(one.name, one.read_bytes()) for one in named}
        found |= contents
        text = b" ".join(content for _, content in contents)
    return found


def digest_of(request: dict[str, Any], own_folder: str) -> str:
    """Without the folders of the sources and of the build, which may be temporary ones with new names."""
    texts = [(Path(source).name, Path(source).read_bytes()) for source in request["sources"]]
    flags = sorted(item for item in request.items() if item[0] not in ("verbose", "sources", "build_directory"))
    arguments = repr([value for key, value in flags if key != "name"]).encode()
    texts += sorted(files_named_in(b" ".join([arguments, *(text for _, text in texts)]), own_folder))
    return hashlib.sha256(repr((flags, texts)).replace(own_folder, "").encode()).hexdigest()


def keep(content: bytes, file: Path) -> None:
    """Whole or not at all, since a dry run may be ended at any time."""
    draft = file.with_suffix(f".{threading.get_native_id()}")
    draft.write_bytes(content)
    draft.replace(file)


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
        library = Path(request["build_directory"], request["name"] + cpp_extension.LIB_EXT)
        kept_library = Path(folder, KEPT_BUILDS, digest_of(request, folder))
        kept_errors = kept_library.with_suffix(".errors")
        kept_library.parent.mkdir(exist_ok=True)
        if kept_errors.exists():
            raise RuntimeError(kept_errors.read_text("utf-8"))
        if kept_library.exists():
            library.unlink(missing_ok=True)  # another of the entry's processes may have it mapped
            shutil.copyfile(kept_library, library)
            return
        try:
            build_quickly(request | {"verbose": False})  # or its exception would lack the compiler's errors
        except RuntimeError as error:
            # Many entries catch this and fall back on PyTorch. Each runner would then spend a minute failing again.
            if MISTAKE_IN_SOURCE.search(str(error)):
                keep(str(error).encode(), kept_errors)
            raise
        keep(library.read_bytes(), kept_library)

    cpp_extension._write_ninja_file_and_build_library = build_unless_built
