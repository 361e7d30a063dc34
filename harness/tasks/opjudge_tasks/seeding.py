"""Seeds the generators that a problem or an entry may draw from."""

from __future__ import annotations

import contextlib
import random
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from opjudge_tasks.devices import is_gpu


def seed_torch(seed: int, device: str) -> None:
    """torch.manual_seed takes far longer."""
    torch.default_generator.manual_seed(seed)
    if is_gpu(device):
        number = torch.cuda.current_device()  # which also makes the generators
        torch.cuda.default_generators[number].manual_seed(seed)


def seed_everything(seed: int, device: str) -> None:
    seed_torch(seed, device)
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def drawn_on(device: str, seed: int, draw: Callable[[], Any]) -> Any:
    """With that as PyTorch's default device, unless the problem's code needs the CPU. One core would take a minute
    to draw the largest inputs."""
    seed_everything(seed, device)
    if is_gpu(device):
        try:
            with torch.device(device):
                return draw()
        except torch.cuda.OutOfMemoryError:
            raise
        except (RuntimeError, TypeError):
            seed_everything(seed, device)
    return draw()


class MixedSeeds(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, seed: int, device: str) -> None:
        super().__init__()
        self._seed = seed
        self._device = device
        self._expected = self._torch_seeds()

    def _torch_seeds(self) -> tuple[int, int]:
        return torch.initial_seed(), torch.cuda.initial_seed() if is_gpu(self._device) else 0

    def mixed(self, own: object) -> int:
        return zlib.crc32(repr((self._seed, own)).encode())

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if (own := self._torch_seeds()) != self._expected:
            seed_torch(self._seed ^ self.mixed(own), self._device)
            self._expected = self._torch_seeds()
        return function(*args, **{name: value for name, value in (kwargs or {}).items() if name != "generator"})


@contextlib.contextmanager
def overruling_own_seeds(seed: int, device: str) -> Iterator[None]:
    """Inside it, a problem that seeds a generator gets numbers that depend on this seed too."""
    with contextlib.ExitStack() as stack:
        mode = stack.enter_context(MixedSeeds(seed, device))

        def replace(module: Any, name: str, replacement: Any) -> None:
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, replacement)

        def mixing(function: Any) -> Any:
            return lambda seed=None: function(mode.mixed(seed))

        def replace_class(module: Any, name: str) -> None:
            original = getattr(module, name)
            constructor = {"__init__": lambda self, seed=None: original.__init__(self, mode.mixed(seed))}
            replace(module, name, type(name, (original,), constructor))

        replace(random, "seed", mixing(random.seed))
        replace_class(random, "Random")
        if numpy := sys.modules.get("numpy"):
            for name in ("RandomState", "PCG64", "MT19937", "Philox", "SFC64"):
                replace_class(numpy.random, name)
            replace(numpy.random, "seed", mixing(numpy.random.seed))
            replace(numpy.random, "default_rng", mixing(numpy.random.default_rng))
        yield
