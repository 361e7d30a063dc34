"""Stand-ins for PyTorch's all-including headers, which take most of an extension's compile time.

They include those of PyTorch's own headers that a source can need, and define nothing. So a source that compiles
with them means the same as without, and one that does not is compiled again as it asks.
"""

import os
import re
from pathlib import Path

FOLDER = ".opjudge-headers"  # in that of a build
ALL_OF_ATEN = """#pragma once
#include <ATen/core/Tensor.h>
#include <ATen/DeviceGuard.h>
#include <ATen/Dispatch.h>
#include <ATen/TensorOperators.h>
#include <c10/util/Logging.h>
"""
TENSORS = "#pragma once\n#include <torch/types.h>\n"
TENSORS_AND_BINDINGS = """#include <torch/types.h>
#include <torch/csrc/Exceptions.h>
#include <torch/csrc/utils/pybind.h>
"""
# A source with one of these would only be compiled twice.
NEEDS_ALL = re.compile(r"torch::(nn|autograd|optim|jit|cuda|fft|linalg|special|NoGradGuard)\b")
NEEDS_ALL_IN_CUDA = re.compile(r"TORCH_LIBRARY|indexing")
NEEDS_BINDINGS = re.compile(r"PYBIND11_|pybind11|\bpy::")
# Lists of tensors bring in IValue and TorchScript's types, which few sources need.
NEEDS_LISTS = re.compile(r"\b(cat|device_of|index|index_put_?)\s*\(|IValue|ListRef|c10::(List|Dict)")
WITHOUT_LISTS = {
    "ATen/DeviceGuard.h": "#include <ATen/core/Tensor.h>\n#include <c10/core/DeviceGuard.h>\n",
    "ATen/NamedTensorUtils.h": "#include <ATen/core/NamedTensor.h>\n",
}


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write_for_bindings(folder: Path) -> None:
    """They are the same for every source, and so can be precompiled."""
    once = "#ifndef OPJUDGE_BINDINGS\n#define OPJUDGE_BINDINGS\n{}#endif\n"
    write(folder, {"torch/extension.h": once.format(TENSORS_AND_BINDINGS)})


def cxx_flags(source: str, precompiled: str, folder: Path) -> list[str]:
    """`precompiled` is a folder that write_for_bindings() has filled, or empty."""
    if NEEDS_ALL.search(source):
        return []
    if not precompiled:
        write_for_bindings(folder)
    return [f"-I{precompiled or folder}"]


def nvcc_flags(source: str, include_folders: list[str], folder: Path) -> list[str]:
    """Of ATen's thousands of operators, only those are declared that a word of the source names."""
    listings = [Path(include, "ATen/ops") for include in include_folders]
    operators = {name for listing in listings if listing.is_dir() for name in os.listdir(listing)}
    if not operators or NEEDS_ALL.search(source) or NEEDS_ALL_IN_CUDA.search(source):
        return []
    # An operator's forms that write to an argument, as in add_out and relu_, are in its header.
    words = {re.sub(r"(_outf?|_symint|_)$", "", word) for word in re.findall(r"\w+", source)}
    named = sorted(operators & {f"{word}.h" for word in words})
    files = {
        "ATen/ATen.h": ALL_OF_ATEN + "".join(f"#include <ATen/ops/{name}>\n" for name in named),
        "torch/extension.h": TENSORS,
        "torch/torch.h": TENSORS,
        "torch/library.h": "",
    }
    if NEEDS_BINDINGS.search(source):
        files["torch/extension.h"] = "#pragma once\n" + TENSORS_AND_BINDINGS
    elif not NEEDS_LISTS.search(source):
        files |= WITHOUT_LISTS
    write(folder, files)
    return [f"-I{folder}", "-DAT_PER_OPERATOR_HEADERS"]
