"""Builds and imports a solution's sources. harness/languages/python/solution.cpp has checked and unpacked them."""

import importlib
import json
import os
import re
import sys
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

PACKAGE = "opjudge_solution"  # so that its modules can import each other relatively too
BUILD_FOLDER = "opjudge_build"
COMPILED = (".cu", ".cpp", ".cc", ".cxx", ".c")


def with_distinct_names(sources: list[Path]) -> list[Path]:
    """PyTorch names an object after its source's stem and whether that is CUDA, whatever the folder."""
    objects = [(source.stem, source.suffix == ".cu") for source in sources]
    distinct = list(sources)
    for index, source in enumerate(sources):
        if objects[index] in objects[:index]:
            distinct[index] = Path(BUILD_FOLDER, f"opjudge_{index}_{source.name}").absolute()
            distinct[index].write_text(f'#include "{source}"\n')
    return distinct


class Solution:
    def __init__(self, file: str) -> None:
        document = json.loads(Path(file).read_text("utf-8-sig", "replace"))
        spec = document["spec"]
        path, _, self.function = spec["entry_point"].partition("::")
        self.main = PurePath(path)
        self.is_compiled = self.main.suffix != ".py"
        self.fills_outputs = spec.get("destination_passing_style") is not False
        self._options: dict[str, Any] | None = spec.get("compile_options")
        self._sources = [Path(source["path"]).absolute() for source in document["sources"]]

    def load(self) -> ModuleType:
        if self.is_compiled:
            return self._extension()
        package = sys.modules[PACKAGE] = ModuleType(PACKAGE)
        package.__path__ = [os.getcwd()]
        sys.path.insert(1, os.path.abspath(self.main.parent))
        return importlib.import_module(".".join([PACKAGE, *self.main.with_suffix("").parts]))

    def advice_on(self, error: BaseException) -> str:
        """A compiled function shows what it takes only by refusing a call."""
        if not str(error).startswith(f"{self.function}(): incompatible function arguments"):
            return ""
        given, value = ("the inputs and outputs", "false") if self.fills_outputs else ("the inputs alone", "true")
        return f'; it was given {given}, which "destination_passing_style": {value} in "spec" would change'

    def _flags(self, key: str, usual: list[str]) -> list[str]:
        """SOL-ExecBench's defaults hold only for a solution that has options at all."""
        given = [] if self._options is None else self._options.get(key)
        return list(usual if given is None else given)

    def _extension(self) -> ModuleType:
        from torch.utils import cpp_extension

        sources = [source for source in self._sources if source.suffix in COMPILED]
        text = "".join(source.read_text("utf-8", "replace") for source in self._sources)
        own_name = re.search(r"PYBIND11_MODULE\(\s*(?!TORCH_EXTENSION_NAME)(\w+)", text)
        has_cuda = any(source.suffix == ".cu" for source in sources)
        driver = [f"-L{cpp_extension.CUDA_HOME}/lib64/stubs", "-lcuda"] if has_cuda else []
        cutlass = os.environ.get("CUTLASS_DIR", "/usr/local/cutlass")
        os.makedirs(BUILD_FOLDER, exist_ok=True)
        module: ModuleType = cpp_extension.load(
            name=own_name[1] if own_name else PACKAGE,
            sources=list(map(str, with_distinct_names(sources))),
            extra_cflags=self._flags("cflags", []),
            extra_cuda_cflags=self._flags("cuda_cflags", ["-O3", "--use_fast_math"]),
            extra_ldflags=self._flags("ld_flags", []) + driver,
            extra_include_paths=[os.getcwd(), f"{cutlass}/include", f"{cutlass}/tools/util/include"],
            build_directory=os.path.abspath(BUILD_FOLDER),
        )
        return module
