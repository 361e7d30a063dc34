"""Integer outputs that turn on rounding, such as quantized values and a histogram's counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch

from opjudge_tasks.interception import Interceptor

NUDGED_PAIRS = 4
COUNT_TYPES = (torch.int32, torch.int64, torch.float32, torch.float64)
LARGEST_LEAN = 0.01
MOST_BINS = 1 << 20
SMALLEST_COUNT = 8  # of a histogram's fullest bin; under that, it may be a mask


class LeaningRound(Interceptor):
    """Rounds what lies halfway, or nearly, up or down as `step` leans. Integer inputs cannot be nudged for that."""

    def __init__(self, step: float) -> None:
        super().__init__()
        self._step = step
        self.has_rounded = False

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if name != "round" or not args[0].is_floating_point():
            return operator(*args, **kwargs)
        self.has_rounded = True
        lean = (args[0].abs() * self._step).clamp_(-LARGEST_LEAN, LARGEST_LEAN)
        return operator(args[0] + lean, *args[1:], **kwargs)


def nibbles_of(tensor: torch.Tensor) -> torch.Tensor:
    packed = tensor.reshape(-1).contiguous().view(torch.uint8)
    return torch.stack([packed & 15, packed >> 4])


def may_be_packed(tensor: torch.Tensor) -> bool:
    """With numbers of four bits."""
    return tensor.dtype == torch.uint8 or (tensor.dtype == torch.int32 and bool(tensor.max() >= 1 << 28))


def not_due_to_rounding(
    actual: torch.Tensor, reference: torch.Tensor, answers: Iterator[torch.Tensor]
) -> torch.Tensor:
    """A mask of wrong elements. `answers` are the reference's to inputs that differ by a rounding error. An element
    may be as in any of those, and a few may be off by one, if theirs are."""
    wrong = actual != reference
    changes = []
    for answer in answers:
        wrong &= actual != answer
        changes.append(int((answer != reference).sum()))
        if not wrong.any():
            return wrong
    if reference.dtype.itemsize > 1 and not reference.dtype.is_signed:  # PyTorch cannot index those everywhere
        actual, reference = actual.long(), reference.long()
    is_off_by_one = (actual[wrong].long() - reference[wrong].long()).abs() == 1
    are_few = 4 * len(is_off_by_one) <= min(max(changes, default=0), actual.numel() // 4)
    return torch.zeros_like(wrong) if are_few and is_off_by_one.all() else wrong


def may_be_counts(tensor: torch.Tensor) -> bool:
    """Those of torch.histc are floats."""
    if tensor.dtype not in COUNT_TYPES or not 1 < tensor.numel() <= MOST_BINS:
        return False
    are_whole = not tensor.is_floating_point() or not tensor.frac().any()
    return are_whole and 0 <= float(tensor.min()) and SMALLEST_COUNT <= float(tensor.max()) < 1 << 24


def moves_by_rounding(reference: torch.Tensor, answers: Iterator[torch.Tensor]) -> int:
    """The most by which those answers' counts differ from a histogram's in all, as a few of each bin's elements
    fall into the next. 0 unless they show that it is one."""
    moves = []
    for answer in answers:
        steps = answer.long() - reference.long()
        if steps.sum() != 0 or steps.abs().max() > 1 + reference.max() / 16:
            return 0
        moves.append(int(steps.abs().sum()))
    return max(moves) if sum(map(bool, moves)) >= NUDGED_PAIRS else 0
