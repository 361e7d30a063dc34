"""Brings what an entry returns to where the referee's clock samples it.

The referee samples the output buffers, and the places where the last calls' outputs lay. On a GPU, PyTorch is made
to allocate from a pool that the referee can read, and repeated calls get the same places, so nothing is copied. An
output that lies anywhere else is copied to its buffer before the clock stops.
"""

import json
from collections.abc import Callable
from typing import Any

import torch
from opjudge_tasks import nested
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.layout import Layout, Region

from opjudge_runner.library import Library, Outcome


class ReturnedOutputs:
    def __init__(self, device: str, library: Library) -> None:
        self._device = device
        self._library = library
        self._was_outside_pool = False
        self._attempts_to_leave = 0  # with these sizes
        self._buffers: list[tuple[int, int]] = []  # each one's address and size
        self._ranked_calls = 0
        self._account = ""
        self._output: Any = None

    def lay_out(
        self, call: dict[str, Any], addresses: list[int], tensors: list[torch.Tensor], ranked: bool
    ) -> None:
        self._is_ranked_size = ranked
        self._is_strict: bool = call["is_strict"]
        self._uncopied: Any = None  # the last call's outputs, if they lay where they are sampled
        self._sampled: list[Region] = call["sampled"]
        if call["sizes"] != [size for _, size in self._buffers]:
            self._attempts_to_leave = 0
        self._buffers = list(zip(addresses, call["sizes"], strict=False))
        self._has_pool = len(self._buffers) > len(tensors)
        self._first_output: int = call["first_output"]
        self._output_buffers = tensors[self._first_output :]
        self._pattern = call["output"] and nested.decode(call["output"], self._output_buffers)  # if it has dicts

    def _leave_ordinary_memory(self) -> None:
        """PyTorch keeps what it took while the pool was full, and would put outputs there again. An entry whose
        outputs stay outside must not pay for this in every call."""
        self._was_outside_pool = False
        self._attempts_to_leave += 1
        if self._attempts_to_leave <= 2:
            torch.cuda.empty_cache()

    def _spoil_free_memory(self) -> None:
        """The outputs are likely to get these blocks. New memory holds zeros, and an entry that leaves a part of
        `torch.empty` unwritten, such as a padding, would be right by luck."""
        blocks = [torch.empty(one.nbytes, dtype=torch.uint8, device=self._device) for one in self._output_buffers]
        for block in blocks:
            block.fill_(0x7B)  # far from zero in every type
        if is_gpu(self._device):
            torch.cuda.synchronize()  # the entry may write to them from another stream

    def call(self, function: Callable[..., Any], arguments: list[Any]) -> None:
        self._output = None  # so that this call's can take its place
        if self._was_outside_pool:
            self._leave_ordinary_memory()
        is_untimed = not self._is_ranked_size or self._ranked_calls == 0
        if self._is_strict and is_untimed:
            self._spoil_free_memory()
        self._ranked_calls += self._is_ranked_size
        self._output = function(*arguments)
        if self._pattern:
            self._output = nested.ordered_like(self._output, self._pattern)
        tensors: list[torch.Tensor] = []
        try:
            tree = nested.encode(self._output, tensors)
        except nested.NotPlain as kind:
            return self._library.set_outcome(Outcome.DONE, f"it is a {kind}")
        facts = tree, [(one.data_ptr(), one.dtype, one.shape, one.stride(), one.is_conj()) for one in tensors]
        if facts == self._uncopied:  # the clock is still running
            return self._library.set_returned(self._account)
        if elsewhere := [tensor.device for tensor in tensors if tensor.device.type != self._device]:
            return self._library.set_outcome(Outcome.DONE, f"it is on {elsewhere[0]}")
        delivered = [self._deliver(index, tensor) for index, tensor in enumerate(tensors)]
        types = [Layout.of(tensor).dtype for tensor in tensors]  # a wider one than is due has been converted
        self._account = json.dumps([tree, delivered, types], separators=(",", ":"))
        self._uncopied = facts if all(at == own for _, at, own in delivered) else None
        is_outside = any(own is None and layout.size > 0 for layout, _, own in delivered)
        self._was_outside_pool = is_outside and self._has_pool and self._is_ranked_size
        self._library.set_returned(self._account)

    def _deliver(self, index: int, tensor: torch.Tensor) -> tuple[Layout, Region | None, Region | None]:
        """Its layout, where it now is if it fits anywhere, and where the entry had it if that is shared."""
        layout = Layout.of(tensor)
        own = self._place_of(tensor, layout)
        if own in self._sampled:
            return layout, own, own
        if index >= len(self._output_buffers):
            return layout, None, None
        target = self._output_buffers[index]
        address, room = self._buffers[self._first_output + index]
        if tensor.dtype != target.dtype or tensor.shape != target.shape:
            if tensor.nbytes <= room:
                target = Layout.row_major(tensor.dtype, tensor.shape).at(address, self._device)
            elif tensor.shape != target.shape:
                return layout, None, None
        if is_gpu(self._device):
            # It may be another stream's work. Most entries get here only in a case's first calls.
            torch.cuda.synchronize()
        target.copy_(tensor.detach())
        return Layout.of(target), [self._first_output + index, 0, target.nbytes], own

    def _place_of(self, tensor: torch.Tensor, layout: Layout) -> Region | None:
        extent = layout.extent()
        if tensor.is_conj() or tensor.is_neg() or extent is None:
            return None
        start = tensor.data_ptr()
        for index, (address, room) in enumerate(self._buffers):
            if address <= start and start + layout.size <= address + room:
                return [index, start - address, *extent]
        return None
