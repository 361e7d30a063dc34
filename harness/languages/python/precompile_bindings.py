"""Precompiles the headers of an extension's bindings, with the flags that PyTorch will compile those with.

opjudge imports this as it does an entry, and keeps the folder.
"""

import contextlib
import shutil
from pathlib import Path

from opjudge_runner import light_headers
from torch.utils import cpp_extension

OPTIMIZATION = "-O0"  # a precompiled header serves either code that is optimized or code that is not

light_headers.write_for_bindings(Path.cwd())
header = Path("torch/extension.h")
source = Path("build/header.cpp")
source.parent.mkdir()
shutil.copy(header, source)
flags = [OPTIMIZATION, "-UTORCH_EXTENSION_NAME", "-x c++-header"]
with contextlib.suppress(RuntimeError):  # the result cannot be linked
    cpp_extension.load("header", [str(source)], extra_cflags=flags, build_directory=str(source.parent))
source.with_suffix(".o").rename(header.with_suffix(".h.gch"))
shutil.rmtree(source.parent)
