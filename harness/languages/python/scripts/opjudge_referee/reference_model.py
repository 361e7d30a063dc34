"""The referee's instance of a KernelBench problem's Model.

Weights are drawn on one core of the CPU, which takes seconds for large layers, and the runner draws them too. So on
a GPU the case is planned with placeholder weights, and the real ones are drawn while the runner loads the entry.
"""

import contextlib
import copy
from concurrent import futures
from types import ModuleType
from typing import Any

import torch
from opjudge_runner import models
from opjudge_runner.settings import is_gpu


class ReferenceModel:
    def __init__(self, module: ModuleType, device: str, dtype: torch.dtype) -> None:
        self._module = module
        self._device = device
        self._dtype = dtype
        self._building: futures.Future[Any] | None = None
        placeholder = self._build_placeholder() if is_gpu(device) else None
        self._is_placeholder = placeholder is not None
        self._model = (placeholder if self._is_placeholder else self._build()).to(device=device, dtype=dtype)

    def _build(self) -> Any:
        return models.build_model(self._module.Model, self._module.get_init_inputs, self._device)

    def _build_placeholder(self) -> Any:
        """None for a model that cannot be built on the device."""
        with contextlib.suppress(Exception), torch.device(self._device):
            return self._build()
        return None

    def start_building(self) -> None:
        """From here until finish_building(), nothing else may use a random number generator."""
        if self._is_placeholder and self._building is None:
            thread = futures.ThreadPoolExecutor(1, "weights", torch.cuda.set_device, (torch.cuda.current_device(),))
            self._building = thread.submit(self._build)
            thread.shutdown(wait=False)

    def finish_building(self) -> None:
        """Only now do the weights go to the device, whose memory was being counted against the runner."""
        if self._building is not None:
            self._model = self._building.result().to(device=self._device, dtype=self._dtype)
            self._building, self._is_placeholder = None, False

    def copy(self, dtype: torch.dtype) -> Any:
        return copy.deepcopy(self._model).to(device=self._device, dtype=dtype)
