"""Lists the problems at a path, as JSON. Usage: python opjudge_tasks YAML_READER RULES PATH.

harness/tasks/problems.cpp is the other side. Most formats run none of a problem's code for this; see rehearsal.py.
"""

import ast
import dataclasses
import json
import os
import sys
import traceback
import types
from pathlib import Path

sys.path[0] = os.path.dirname(sys.path[0])
sys.dont_write_bytecode = True  # opjudge's own folder is no place for it


class StandIn(types.ModuleType):
    """For PyTorch, which would take seconds to import. Its classes can be derived from."""

    def __getattr__(self, name: str) -> type:
        return object


for name in ("torch", "torch.overrides", "torch.utils._python_dispatch"):
    sys.modules[name] = StandIn(name)

from opjudge_tasks import formats, yaml_file  # noqa: E402
from opjudge_tasks.description import BadInput  # noqa: E402


def require_valid_python(path: Path) -> None:
    try:
        ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise BadInput(f"{path}:{error.lineno or 1}: {error.msg}") from None


def problems_at(path: Path, native: bool) -> list[dict[str, object]]:
    found: list[dict[str, object]] = [
        {
            "format": name,
            "entry_name": formats.named(name).entry_name(description.name),
            **dataclasses.asdict(description),
        }
        for name in formats.names()
        for description in formats.named(name).find(path, native)
    ]
    if not found and not path.is_dir():
        if path.suffix == ".py":
            require_valid_python(path)
        hints = [formats.named(name).hint for name in formats.names()]
        raise BadInput(f"{path}:1: it is no problem that opjudge knows: {'; '.join(filter(None, hints))}")
    return found


yaml_file.reader = sys.argv[1]
answer: dict[str, object]
try:
    answer = {"problems": problems_at(Path(sys.argv[3]), native=sys.argv[2] == "native")}
except BadInput as mistake:
    answer = {"bad_input": str(mistake)}
except OSError as failure:
    answer = {"bad_input": f"{failure.filename}: {failure.strerror}"}
except Exception as error:
    place = traceback.extract_tb(error.__traceback__)[-1]
    answer = {"failure": f"listing {sys.argv[3]} failed at {place.filename}:{place.lineno}: {error!r}"}
sys.stdout.buffer.write(b"\n" + json.dumps(answer, default=str, ensure_ascii=False).encode(errors="replace"))
