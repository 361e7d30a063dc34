"""Elements that any rounding moves far: a sum that happens to cancel, a value beside a threshold or a pole.

The reference's own error says little about those, since it is one draw and may be small by luck.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch

from opjudge_tasks.distance import PIECE, errors, pieces, relative
from opjudge_tasks.interception import Interceptor

LEAST_NUDGE = 1e-5  # of an input, as a share: about the error of a long sum in f32
LEAST_NUDGE_OF_DOUBLES = 1e-10
WHOLE_BY_CHANCE = 0.1  # the share of 16-bit numbers that may be whole without being labels
MOST_PLACES = 1 << 24
MOVES = 2.5  # how many times its largest move an element may be off
WELL_CONDITIONED = ("linalg_vector_norm", "linalg_cross")


class LinalgWatch(Interceptor):
    """Notices a solver, an inverse or a decomposition, whose every element may be sensitive."""

    has_seen_linalg = False

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        self.has_seen_linalg |= "linalg_" in name and name not in WELL_CONDITIONED
        return operator(*args, **kwargs)


def nudged(tensor: torch.Tensor, step: float, generator: torch.Generator) -> torch.Tensor:
    """Each element is larger or smaller by that share. Whole numbers stay, since they may be labels. None leaves
    the tensor's range: on a GPU, a probability over 1 or an index past the end would end the referee."""
    if not tensor.is_floating_point() or tensor.dtype.itemsize == 1 or tensor.numel() == 0:
        return tensor
    signs = torch.randint(2, tensor.shape, generator=generator, device=tensor.device, dtype=torch.int8) * 2 - 1
    moved = tensor + tensor * signs * step
    least, most = torch.aminmax(tensor)
    is_whole = tensor == tensor.round()
    if abs(step) > LEAST_NUDGE and int(is_whole.sum()) < WHOLE_BY_CHANCE * tensor.numel():
        is_whole.fill_(False)
    return torch.where(is_whole | (moved < least) | (moved > most), tensor, moved)


def is_selection(result: torch.Tensor, inputs: list[torch.Tensor]) -> bool:
    """Whether it seems to hold only zeros and the inputs' own values, as that of a top-k does. No rounding moves
    those, although they follow every nudge."""
    sample = result.reshape(-1)[:: result.numel() // 64 + 1]

    def is_among_inputs(value: torch.Tensor) -> bool:
        return any((piece == value).any() for one in inputs if one.dtype == result.dtype for piece in pieces(one))

    return bool(sample.any()) and all(map(is_among_inputs, sample[sample != 0]))


def places_of_errors(actual: torch.Tensor, truth: torch.Tensor, bound: float, most: int) -> torch.Tensor | None:
    """The flat indices of the elements that are off by more than the bound, unless there are over `most`."""
    places = []
    room = min(most, MOST_PLACES)
    for number, (ours, theirs) in enumerate(zip(pieces(actual), pieces(truth), strict=True)):
        is_off = errors(ours, theirs, only_finite=False) > bound
        room -= int(is_off.sum())
        if room < 0:
            return None
        places.append(is_off.nonzero()[:, 0] + number * PIECE)
    return torch.cat(places)


def with_truth_where_sensitive(
    actual: torch.Tensor,
    truth: torch.Tensor,
    size: float,
    places: torch.Tensor | slice,
    answers: Iterator[torch.Tensor],
) -> torch.Tensor:
    """`answers` are the reference's to inputs that differ by a rounding error. An element that one of them moves
    by about its own size may be anything."""
    wide = torch.promote_types(truth.dtype, torch.float32)
    due = truth.reshape(-1)[places].to(wide)

    def relative_errors(result: torch.Tensor) -> torch.Tensor:
        return relative(errors(result.reshape(-1)[places].to(wide), due, only_finite=False), due, size)

    least_moves = relative_errors(actual).clamp(max=1) / MOVES
    is_sensitive = torch.zeros_like(least_moves, dtype=torch.bool)
    for answer in answers:
        is_sensitive |= relative_errors(answer) >= least_moves
        if is_sensitive.all():
            break
    if not is_sensitive.any():
        return actual
    mended = actual.clone(memory_format=torch.contiguous_format)
    elements = mended.view(-1)
    elements[places] = torch.where(is_sensitive, due.to(actual.dtype), elements[places])
    return mended
