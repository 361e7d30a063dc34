"""Keeps each extension's library, or its compiler's errors, under a digest of what was to be built.

A runner gets a copy of the build step's folder. There the paths differ, so ninja would compile all again.
"""

import hashlib
import os
import re
import shutil
import threading
from pathlib import Path
from typing import Any

from opjudge_runner import light_headers

FOLDER = ".opjudge-builds"  # beside the entry; harness/languages/python/import_step.cpp knows it too


def files_named_in(text: bytes, entry_folder: str) -> set[tuple[str, bytes]]:
    """Those of the entry's, and those that they name in turn: headers and objects that a build may read."""
    paths = Path(entry_folder).rglob("*")
    files = [one for one in paths if light_headers.FOLDER not in one.parts and one.is_file()]
    found: set[tuple[str, bytes]] = set()
    while text:
        words = set(re.findall(rb"[\w.+\x80-\xff-]+", text))
        named = {one for one in files if os.fsencode(one.name.rpartition(" ")[2]) in words}
        files = [one for one in files if one not in named]
        contents = {(one.name, one.read_bytes()) for one in named}
        found |= contents
        text = b" ".join(content for _, content in contents)
    return found


def digest_of(request: dict[str, Any], entry_folder: str) -> str:
    """Without the folders of the sources and of the build, which may be temporary ones with new names."""
    texts = [(Path(source).name, Path(source).read_bytes()) for source in request["sources"]]
    flags = sorted(item for item in request.items() if item[0] not in ("verbose", "sources", "build_directory"))
    arguments = repr([value for key, value in flags if key != "name"]).encode()
    texts += sorted(files_named_in(b" ".join([arguments, *(text for _, text in texts)]), entry_folder))
    return hashlib.sha256(repr((flags, texts)).replace(entry_folder, "").encode()).hexdigest()


def write_whole(file: Path, content: bytes) -> None:
    """A dry run may be ended at any time."""
    draft = file.with_suffix(f".{threading.get_native_id()}")
    draft.write_bytes(content)
    draft.replace(file)


class KeptBuild:
    def __init__(self, request: dict[str, Any], entry_folder: str) -> None:
        """`request` is PyTorch's, for a build."""
        self._library = Path(request["build_directory"], request["name"] + ".so")
        self._kept_library = Path(entry_folder, FOLDER, digest_of(request, entry_folder))
        self._kept_errors = self._kept_library.with_suffix(".errors")
        self._kept_library.parent.mkdir(exist_ok=True)

    def restore(self) -> bool:
        """Puts the library where the build would, or raises its errors. False if neither has been kept."""
        if self._kept_errors.exists():
            raise RuntimeError(self._kept_errors.read_text("utf-8"))
        if not self._kept_library.exists():
            return False
        self._library.unlink(missing_ok=True)  # another of the entry's processes may have it mapped
        shutil.copyfile(self._kept_library, self._library)
        return True

    def keep_library(self) -> None:
        write_whole(self._kept_library, self._library.read_bytes())

    def keep_errors(self, errors: str) -> None:
        write_whole(self._kept_errors, errors.encode())
