"""The tensors that an entry gets. They show it new data in the ways that plain PyTorch would, and in no other."""

import sys
import weakref

import torch


def is_untouched(tensor: torch.Tensor) -> bool:
    """Whether the entry has kept no reference to it, and attached nothing to it."""
    own_references = 3  # the caller's list, this parameter, and getrefcount's
    is_kept = sys.getrefcount(tensor) > own_references or tensor._use_count() > 1 or weakref.getweakrefcount(tensor)
    return not (is_kept or vars(tensor) or tensor.requires_grad)


class GivenTensors:
    """Python often gives a new object the `id` of one that was freed. Here it always does, so that an entry that
    takes an equal `id` for equal data does not pass by luck. And since the referee writes over the buffers, each
    argument's `_version` grows with every call, so that an entry which watches it sees the change."""

    def __init__(self) -> None:
        self._given: list[torch.Tensor] = []

    def renew(self, buffers: list[torch.Tensor]) -> list[torch.Tensor]:
        """The entry's own views of the buffers, whose shapes it may change."""
        self._given += [buffer.detach() for buffer in buffers[len(self._given) :]]
        for index, buffer in enumerate(buffers):
            if not is_untouched(self._given[index]):
                self._given[index] = self._given[index].detach()
            self._given[index].data = buffer  # both steps keep the counter behind `_version`
        torch.autograd.graph.increment_version(self._given)
        return self._given[: len(buffers)]
