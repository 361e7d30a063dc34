"""Seeds the generators that a problem or an entry may draw from."""

from __future__ import annotations

import random
import sys

import torch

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
