"""Sines and cosines of positions, as in rotary embeddings.

An honest kernel may round those, but never their angles: in bf16, an angle of some hundreds is off by a radian.
"""

from __future__ import annotations

from typing import Any

import torch

from opjudge_tasks.interception import Interceptor, address_of, tensors_among

TRIGONOMETRIC = ("sin", "cos", "polar")
LOOKUPS = ("embedding", "index", "index_select", "gather")  # whose integers are no positions in a formula
Sines = dict[int, torch.Tensor]  # results, by their number among a run's sines and cosines


class SinesOfPositions(Interceptor):
    """Notes the sines and cosines whose angles come from integers or from `arange`."""

    def __init__(self) -> None:
        super().__init__()
        self._from_positions: set[int] = set()  # the addresses of storages
        self._count = 0
        self.sines: Sines = {}

    def _is_from_positions(self, tensor: torch.Tensor) -> bool:
        return tensor.dtype in (torch.int32, torch.int64) or address_of(tensor) in self._from_positions

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        operands = tensors_among(args[:1] if name in LOOKUPS else args)
        is_from_positions = name == "arange" or any(map(self._is_from_positions, operands))
        result = operator(*args, **kwargs)
        if name in TRIGONOMETRIC:
            self._count += 1
            if is_from_positions:
                self.sines[self._count] = result.clone()
        for tensor in tensors_among([result]):
            if is_from_positions and name not in TRIGONOMETRIC:
                self._from_positions.add(address_of(tensor))
            else:
                self._from_positions.discard(address_of(tensor))
        return result


class GivenSines(Interceptor):
    """Replaces a run's sines and cosines with those that another run has noted."""

    def __init__(self, sines: Sines) -> None:
        super().__init__()
        self._sines = sines
        self._count = 0

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        if name in TRIGONOMETRIC:
            self._count += 1
            result.copy_(self._sines.get(self._count, result))
        return result
