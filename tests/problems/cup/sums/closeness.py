"""A module that a problem's task.yml gives another name."""

import torch


def is_close(ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    return bool(ours.shape == theirs.shape and torch.allclose(ours.double(), theirs.double(), atol=1e-3))
