"""A problem of KernelBench's: a file with Model, get_init_inputs and get_inputs."""

import contextlib
import random
from typing import Any

import torch
from opjudge_runner import models, nested

from opjudge_referee.distance import PIECE, element_text, first_true, pieces
from opjudge_referee.problem import Call, Case, Finding, Settings
from opjudge_referee.reference_model import ReferenceModel
from opjudge_referee.strict import WIDER, ComparedProblem

NATIVE_TOLERANCE = {"f32": 1e-4, "f16": 1e-2, "bf16": 1e-2}
# A factor for each tensor of each call, so that even a mean over all of it is new each time.
SCALES = {"given": (0.5, 1.0), "signed": (0.5, 1.0), "scaled": (2.0, 4.0)}


def signed(tensor: torch.Tensor, factor: float) -> torch.Tensor:
    """Spreads data that has no negative element around zero. Zeros and symmetry stay, since they are structure."""
    least, most = torch.aminmax(tensor)
    if least < 0:
        return tensor * factor
    return torch.add(-most * factor, tensor, alpha=2 * factor).masked_fill_(tensor == 0, 0)


class KernelBenchProblem(ComparedProblem):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._dtype = models.DTYPES[settings.variant]
        self._module = self.load("opjudge_problem", ["Model", "get_init_inputs", "get_inputs"])
        with self.own_code():
            self._original = ReferenceModel(self._module, self.device, self._dtype)
        self._models: dict[str, Any] = {}

    def load_in_background(self) -> None:
        self._original.start_building()

    def finish_loading(self) -> None:
        self._original.finish_building()

    def forget_state(self) -> None:
        self._models.clear()

    def _model(self, purpose: str, dtype: torch.dtype) -> Any:
        """A model may keep state from call to call, so each use has its own."""
        if purpose not in self._models:
            self._models[purpose] = self._original.copy(dtype)
        return self._models[purpose]

    def shape_key(self, case: Case) -> str:
        return ""

    def least_memory(self, case: Case) -> int:
        """Inputs and outputs of their size are each held three times. A host that runs out kills the referee."""
        with contextlib.suppress(Exception), torch.device("meta"):
            return 6 * sum(int(tensor.nbytes) for tensor in nested.tensors_of(self._module.get_inputs()))
        return 0

    def is_foreign(self, error: BaseException) -> bool:
        return self.settings.variant != "f32" and isinstance(error, RuntimeError)

    def is_defined_everywhere(self, call: Call) -> bool:
        return call.case.dataset == "given"

    def make_inputs(self, case: Case, seed: int, number: int) -> Any:
        with torch.device(self.device):
            inputs = list(self._module.get_inputs())
        scales = random.Random(seed ^ 1)

        def varied(tensor: torch.Tensor) -> torch.Tensor:
            tensor = tensor.detach().to(self.device)
            if not tensor.is_floating_point():
                return tensor  # labels, indices and masks
            if not self.settings.native and tensor.numel() > 0:
                factor = scales.uniform(*SCALES[case.dataset])
                tensor = tensor * factor if case.dataset == "given" else signed(tensor, factor)
            return tensor.to(self._dtype)

        return nested.mapped(inputs, varied)

    def run_reference(self, inputs: Any) -> Any:
        with torch.no_grad():
            return self._model("reference", self._dtype)(*inputs)

    def run_precisely(self, inputs: Any, widen: bool) -> Any:
        with torch.no_grad():
            return self._model("wide" if widen else "no TF32", WIDER[self._dtype] if widen else self._dtype)(
                *inputs
            )

    def compare(self, call: Call, index: int, name: str, actual: torch.Tensor, reference: torch.Tensor) -> Finding:
        if not self.settings.native:
            return super().compare(call, index, name, actual, reference)
        tolerance = NATIVE_TOLERANCE[self.settings.variant]
        for number, (ours, theirs) in enumerate(zip(pieces(actual), pieces(reference), strict=True)):
            close = torch.isclose(theirs, ours, rtol=tolerance, atol=tolerance)
            if not close.all():
                element = element_text(name, actual, reference, number * PIECE + first_true(~close))
                return Finding(f"{element}, to within {tolerance:g}")
        return Finding()
