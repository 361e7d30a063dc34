"""Lists a problem that only its own code can describe, by running that code with no tensors."""

from __future__ import annotations

import importlib
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from opjudge_tasks.description import BadInput
from opjudge_tasks.loading import Provider
from opjudge_tasks.problem import CannotRunHere

Facts = TypeVar("Facts")
LONGEST = 60  # seconds for one problem
OPERATORS = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
)


class NeedsValues(BaseException):
    """The problem's own handlers must not catch it."""


class TookTooLong(BaseException):
    pass


class Unknown:
    """Stands for a package and for all that comes from it. No branch can depend on it, so code that ends with it
    has done what it would do with the package."""

    def _same(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def _refuse(self) -> NoReturn:
        raise NeedsValues

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return ()

    __getattr__ = __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = __invert__ = __abs__ = _same
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _same
    __bool__ = __index__ = __int__ = __float__ = __len__ = __iter__ = __str__ = _refuse
    __hash__ = object.__hash__

    def __exit__(self, *failure: object) -> None:
        pass


for operator in OPERATORS:
    setattr(Unknown, f"__{operator}__", Unknown._same)
    setattr(Unknown, f"__r{operator}__", Unknown._same)


def unknown_package(name: str) -> Unknown | None:
    return None if name.partition(".")[0] in sys.stdlib_module_names else Unknown()


def import_real_torch() -> None:
    """In place of the stand-in that listing begins with."""
    if getattr(sys.modules.get("torch"), "__spec__", None) is None:
        for name in [name for name in sys.modules if name.partition(".")[0] == "torch"]:
            del sys.modules[name]
    importlib.import_module("torch")


def give_up(number: int, frame: object) -> NoReturn:
    raise TookTooLong(f"listing its cases took more than {LONGEST} s")


def place_of(error: BaseException, file: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename or file}:{error.lineno or 1}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    return f"{file}:{lines[-1] if lines else 1}"


def rehearse(file: Path, read: Callable[[Provider], Facts]) -> Facts:
    """`read` runs the problem's code. If that needs a tensor's values, it runs again, slowly, with PyTorch."""
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(LONGEST)
    try:
        try:
            return read(unknown_package)
        except (NeedsValues, Exception) as error:
            if isinstance(error, BadInput | CannotRunHere | SyntaxError):
                raise
        import_real_torch()
        return read(lambda name: None)
    except (BadInput, CannotRunHere):
        raise
    except ModuleNotFoundError as error:
        raise CannotRunHere(f"The problem needs the package {error.name}, which {sys.executable} lacks.") from None
    except (Exception, SystemExit, TookTooLong) as error:
        message = error.msg if isinstance(error, SyntaxError) else str(error).partition("\n")[0][:400]
        raise BadInput(f"{place_of(error, file)}: {type(error).__name__}: {message}") from None
    finally:
        signal.alarm(0)
