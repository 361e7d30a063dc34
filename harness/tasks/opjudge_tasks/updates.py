"""Results that are an input with a small update, as an optimizer's weights and an integrator's positions are.

The update may be smaller than the error that rounding is allowed, so that leaving it out would pass. Or it may be
so large, in a few elements, that losing the others would.
"""

from __future__ import annotations

from collections.abc import Callable

import torch

from opjudge_tasks.distance import norm
from opjudge_tasks.variation import sample_of

SAMPLE = 1 << 16  # elements
FEWEST_ELEMENTS = 16
LARGEST_UPDATE = 0.1  # of the input's size; a mistake in a larger one shows anyway
MOST_LOST = 0.1  # of the elements; fewer may lie beside a threshold


def smallest_update(dtype: torch.dtype) -> float:
    """Of the input's size. One in 16 bits may change only some elements, and those by one step."""
    return float(torch.finfo(dtype).eps) * (1 / 8 if dtype.itemsize == 2 else 8)


def mistake_in_rest(start: torch.Tensor, actual: torch.Tensor, reference: torch.Tensor) -> str:
    """Of samples. Empty unless many elements are lost that the reference leaves as they were."""
    should_stay = (reference == start) & (start != 0)
    is_lost = (actual - start).abs() > start.abs() / 2
    if (share := float((should_stay & is_lost).float().mean())) <= MOST_LOST:
        return ""
    return f"has changed in {share:.0%} of its elements, which should stay as they were"


def mistake_in_step(start: torch.Tensor, actual: torch.Tensor, right: torch.Tensor, dtype: torch.dtype) -> str:
    """Of samples from tensors of that type. Empty unless a small update is mostly missing or is reversed. Rounding
    does neither."""
    due = (right - start).double()
    size, start_size = norm(due), norm(start)
    if dtype.itemsize == 1 or not smallest_update(dtype) * start_size < size < LARGEST_UPDATE * start_size:
        return ""
    made = (actual - start).double()
    if (share := norm(made) / size) < 0.5:
        return f"has only {share:.0%} of its update"
    return "has its update with the wrong sign" if float(made @ due) < -(size**2) / 2 else ""


def mistake_in_update(
    before: torch.Tensor, actual: torch.Tensor, reference: torch.Tensor, truth: Callable[[], torch.Tensor]
) -> str:
    """A clause, which is empty if there is none."""
    if not before.is_floating_point() or before.numel() < FEWEST_ELEMENTS:
        return ""
    start, ours, theirs = (sample_of(one, SAMPLE) for one in (before, actual, reference))
    mistake = mistake_in_step(start, ours, theirs, before.dtype)
    if mistake:  # what the reference changes may be only its own rounding error
        mistake = mistake_in_step(start, ours, sample_of(truth(), SAMPLE), before.dtype)
    return mistake or mistake_in_rest(start, ours, theirs)
