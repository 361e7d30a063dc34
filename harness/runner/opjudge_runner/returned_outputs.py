"""Tells the referee where the outputs lie that an entry returns, so that its clock can sample them.

On a GPU, PyTorch is made to allocate from a pool that the referee can read, so nothing is copied. An output that
lies outside the shared memory is copied to its buffer before the clock stops.
"""

import json
from collections.abc import Callable
from typing import Any

import torch
from opjudge_tasks import nested
from opjudge_tasks.devices import is_gpu
from opjudge_tasks.layout import Layout, Place

from opjudge_runner.library import Library


class ReturnedOutputs:
    def __init__(self, device: str, library: Library) -> None:
        self._device = device
        self._library = library
        self._was_outside_pool = False
        self._attempts_to_leave = 0  # with these sizes
        self._buffers: list[tuple[int, int]] = []  # each one's address and size
        self._ranked_calls = 0
        self._addresses: list[int] = []  # of the last call's outputs
        self._places: list[Place] = []
        self._account = ""
        self._tell_referee: Callable[[], object]
        self._output: Any = None
        self._is_predicted = False

    def lay_out(
        self, call: dict[str, Any], addresses: list[int], tensors: list[torch.Tensor], ranked: bool
    ) -> None:
        self._is_ranked_size = ranked
        self._is_strict: bool = call["is_strict"]
        self._uncopied: Any = None  # all but the addresses of the last call's outputs, if they lay in shared memory
        self._is_steady = False  # whether those lay where the ones before had
        self._has_mispredicted = False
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

    def call(self, function: Callable[..., Any], arguments: list[Any], may_end_early: bool) -> None:
        """The referee's clock cannot stop before it knows where the outputs lie. So where they have kept their
        addresses, it is told of those beforehand. Should they then lie elsewhere, the referee's sample differs,
        and it discards the call's time."""
        self._output = None  # so that this call's can take its place
        if self._was_outside_pool:
            self._leave_ordinary_memory()
        is_untimed = not self._is_ranked_size or self._ranked_calls == 0
        if self._is_strict and is_untimed:
            self._spoil_free_memory()
        self._ranked_calls += self._is_ranked_size
        self._is_predicted = may_end_early and self._is_steady and not self._has_mispredicted
        if self._is_predicted:
            self._tell_referee()
        elif may_end_early:
            self._library.announce_outputs()
        self._output = function(*arguments)
        if not self._is_predicted:
            self._tell_of_output()

    def finish_call(self) -> None:
        """After the clock has stopped."""
        if self._is_predicted:
            self._tell_of_output()
            self._has_mispredicted = not self._is_steady

    def _tell_of_output(self) -> None:
        if self._pattern:
            self._output = nested.ordered_like(self._output, self._pattern)
        tensors: list[torch.Tensor] = []
        try:
            tree = nested.encode(self._output, tensors)
        except nested.NotPlain as kind:
            return self._tell_of_other(f"a {kind}")
        facts = tree, [(one.dtype, one.shape, one.stride(), one.is_conj(), one.is_neg()) for one in tensors]
        addresses = [one.data_ptr() for one in tensors]
        is_alike = facts == self._uncopied
        self._is_steady = is_alike and addresses == self._addresses
        if not self._is_steady:
            if not (is_alike and self._move_places(addresses)):
                if elsewhere := [tensor.device for tensor in tensors if tensor.device.type != self._device]:
                    return self._tell_of_other(f"a tensor on {elsewhere[0]}")
                self._uncopied = facts if self._deliver(tree, tensors) else None
            self._addresses = addresses
            self._tell_referee = self._library.teller_of_outputs(self._account, self._places)
        self._tell_referee()

    def _move_places(self, addresses: list[int]) -> bool:
        """Much quicker than describing the outputs anew. Returns whether all of them lie in shared memory."""
        places = []
        for address, (_, _, rows, row_bytes, pitch) in zip(addresses, self._places, strict=True):
            if (start := self._find(address, (rows - 1) * pitch + row_bytes)) is None:
                return False
            places.append(Place(*start, rows, row_bytes, pitch))
        self._places = places
        return True

    def _find(self, address: int, size: int) -> tuple[int, int] | None:
        """The buffer that holds these bytes, and their offset in it."""
        if size == 0:
            return 0, 0
        for index, (first, room) in enumerate(self._buffers):
            if first <= address <= first + room - size:
                return index, address - first
        return None

    def _tell_of_other(self, what: str) -> None:
        """Of something that is no plain tensor on the device."""
        self._library.teller_of_outputs(json.dumps(what), [])()

    def _deliver(self, tree: Any, tensors: list[torch.Tensor]) -> bool:
        """Returns whether all of them could stay where they are."""
        layouts, places, types = [], [], []
        is_outside = False
        for index, tensor in enumerate(tensors):
            layout = Layout.of(tensor)
            types.append(layout.dtype)  # a copy may have another
            if (place := self._place_of(tensor, layout)) is None:
                is_outside = True
                layout, place = self._copy_to_buffer(index, tensor)
            layouts.append(layout)
            places.append(place or Place())
        self._account, self._places = json.dumps([tree, layouts, types], separators=(",", ":")), places
        self._was_outside_pool = is_outside and self._has_pool and self._is_ranked_size
        return not is_outside

    def _place_of(self, tensor: torch.Tensor, layout: Layout) -> Place | None:
        size = layout.size
        if size > 0 and (tensor.is_conj() or tensor.is_neg()):
            return None
        start = self._find(tensor.data_ptr(), size)
        return None if start is None else layout.place_at(*start)

    def _copy_to_buffer(self, index: int, tensor: torch.Tensor) -> tuple[Layout, Place | None]:
        """There is no place for a tensor that does not fit."""
        if index >= len(self._output_buffers):
            return Layout.of(tensor), None
        target = self._output_buffers[index]
        address, room = self._buffers[self._first_output + index]
        if tensor.dtype != target.dtype or tensor.shape != target.shape:
            if tensor.nbytes <= room:
                target = Layout.row_major(tensor.dtype, tensor.shape).at(address, self._device)
            elif tensor.shape != target.shape:
                return Layout.of(tensor), None
        if is_gpu(self._device):
            torch.cuda.synchronize()  # it may be another stream's work
        target.copy_(tensor.detach())
        layout = Layout.of(target)
        return layout, layout.place_at(self._first_output + index, 0)
