"""Builds a KernelBench problem's module or an entry's, so that both get the same weights."""

import random
import sys
from collections.abc import Callable
from typing import Any

import torch

from opjudge_runner.settings import is_gpu

WEIGHTS_SEED = 42  # no secret: an entry makes its weights itself
DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}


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


def build_model(kind: Callable[..., Any], get_init_inputs: Callable[[], Any], device: str) -> Any:
    """On the CPU, whose generator is the one that every way of making a weight draws from."""
    seed_everything(WEIGHTS_SEED, device)
    arguments = [one.to(device) if isinstance(one, torch.Tensor) else one for one in get_init_inputs()]
    seed_everything(WEIGHTS_SEED, device)
    with torch.no_grad():
        return kind(*arguments)
