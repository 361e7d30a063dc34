"""Integer outputs that turn on rounding, such as quantized values and a histogram's counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import torch

NUDGED_PAIRS = 4
SMALLEST_COUNT = 8  # of a histogram's fullest bin; under that, it may be a mask


class Change(NamedTuple):
    """From the reference's answer to another."""

    elements: int
    largest: int
    absolute_sum: int
    signed_sum: int

    @staticmethod
    def between(reference: torch.Tensor, other: torch.Tensor, differs: torch.Tensor) -> Change:
        if reference.dtype.itemsize > 1 and not reference.dtype.is_signed:  # PyTorch cannot index those everywhere
            reference, other = reference.long(), other.long()
        steps = other[differs].long() - reference[differs].long()
        largest = int(steps.abs().max()) if len(steps) else 0
        return Change(len(steps), largest, int(steps.abs().sum()), int(steps.sum()))


def nibbles_of(tensor: torch.Tensor) -> torch.Tensor:
    packed = tensor.reshape(-1).contiguous().view(torch.uint8)
    return torch.stack([packed & 15, packed >> 4])


def may_be_packed(tensor: torch.Tensor) -> bool:
    """With numbers of four bits."""
    return tensor.dtype == torch.uint8 or (tensor.dtype == torch.int32 and bool(tensor.max() >= 1 << 28))


def nudged(tensor: torch.Tensor, step: float, generator: torch.Generator) -> torch.Tensor:
    """Each element is larger or smaller by that share. Whole numbers stay, since they may be labels."""
    if not tensor.is_floating_point() or tensor.dtype.itemsize == 1:
        return tensor
    signs = torch.randint(2, tensor.shape, generator=generator, device=tensor.device, dtype=torch.int8) * 2 - 1
    return torch.where(tensor == tensor.round(), tensor, tensor + tensor * signs * step)


def may_be_histogram(reference: torch.Tensor) -> bool:
    is_wide = reference.dtype in (torch.int32, torch.int64)
    return is_wide and int(reference.min()) >= 0 and int(reference.max()) >= SMALLEST_COUNT


def only_move_counts(changes: list[Change], reference: torch.Tensor) -> bool:
    """As in a histogram, where a few of each bin's elements fall into the next, and the total stays."""
    few = 1 + int(reference.max()) // 16
    has_moved = sum(change.elements > 0 for change in changes) >= NUDGED_PAIRS
    return has_moved and all(change.signed_sum == 0 and change.largest <= few for change in changes)


def not_due_to_rounding(
    actual: torch.Tensor, reference: torch.Tensor, answers: Iterator[torch.Tensor]
) -> torch.Tensor:
    """A mask of wrong elements. `answers` are the reference's to inputs that differ by a rounding error. An element
    may be as in any of those, and a few may be off by one, if theirs are. A histogram may move a quarter as many
    elements to other bins as those do, and must lose none."""
    differs = actual != reference
    own = Change.between(reference, actual, differs)
    is_candidate = may_be_histogram(reference)
    wrong = differs.clone()
    changes = []
    for answer in answers:
        wrong &= actual != answer
        changes.append(Change.between(reference, answer, answer != reference))
        if not wrong.any() and not (is_candidate and own.signed_sum != 0):
            return wrong
    if is_candidate and only_move_counts(changes, reference):
        if own.signed_sum != 0:
            return differs
        if 4 * own.absolute_sum <= max(change.absolute_sum for change in changes):
            return torch.zeros_like(wrong)
    rest = Change.between(reference, actual, wrong)
    are_few = 4 * rest.elements <= min(max(change.elements for change in changes), actual.numel() // 4)
    return torch.zeros_like(wrong) if are_few and rest.largest <= 1 else wrong
