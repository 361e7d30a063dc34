"""What one run of a reference shows about the data that it can take, and about the data that it needs."""

from __future__ import annotations

import re
from typing import Any

import torch

from opjudge_tasks.interception import Interceptor, address_of, argument, tensors_among

# On a GPU these answer data outside their domain with an assertion that ends the referee, so none is tried.
ASSERTING = {"binary_cross_entropy", "multinomial", "bernoulli", "poisson", "_assert_async"}
# A kernel that does not subtract the maximum first would overflow on a very large element.
EXPONENTIAL = ("exp", "softmax", "sigmoid", "tanh", "silu", "softplus", "mish", "gelu", "attention")
CLAMPS: dict[str, tuple[int, ...]] = {  # with the bounds that are not among their arguments
    **dict.fromkeys(("clamp", "clamp_min", "clamp_max", "clip", "hardtanh", "minimum", "maximum"), ()),
    **{"relu6": (0, 6), "hardswish": (-3, 3), "hardsigmoid": (-3, 3)},
}
# Losses that change their formula where the difference of their operands passes that argument.
PIECEWISE_LOSSES = {"huber_loss": "delta", "smooth_l1_loss": "beta"}
# Uses that mark an input from torch.rand as a probability, and those that do so beside signed data.
USES_OF_A_PROBABILITY = {"lt", "le", "gt", "ge", "searchsorted", "divisor"}
USES_OF_A_GATE = USES_OF_A_PROBABILITY | {"mul", "mul_", "addcmul", "addcmul_", "cumprod", "lerp", "rsub"}
SEEKS_LARGEST = re.compile(r"(a|arg|cum)?max|topk|(adaptive_)?max_pool.*")
SEEKS_SMALLEST = re.compile(r"(a|arg|cum)?min")
NARROW_INTEGERS = (torch.uint8, torch.int8, torch.uint16, torch.int16)
CLEARANCE = 0.1  # of a bound's size, by which data must pass it

Bound = tuple[int, float]  # the number of its clamp in the run, and its value


def range_of(tensor: torch.Tensor) -> tuple[float, float]:
    if not tensor.is_floating_point() or tensor.dtype.itemsize == 1 or tensor.numel() == 0:
        return 0, 0
    least, most = torch.aminmax(tensor)
    return float(least), float(most)


class Observation(Interceptor):
    def __init__(self, inputs: list[torch.Tensor]) -> None:
        super().__init__()
        self._addresses_of_inputs = set(map(address_of, inputs))
        self._clamps = 0
        self._uses: list[set[str]] = [set() for _ in inputs]
        self._uses_by_address = dict(zip(map(address_of, inputs), self._uses, strict=True))  # of their casts too
        self.may_assert = False
        self.may_be_undefined = False  # it has a step that takes any data, and means nothing on some
        self.is_undefined = False
        self.has_exponentials = False
        self.largest_exponent = 0.0
        self.bounds: set[Bound] = set()
        self.passed_bounds: set[Bound] = set()  # with data on both sides

    def is_probability(self, index: int, is_beside_signed_data: bool) -> bool:
        """Whether the reference uses that input only as one."""
        uses = self._uses[index]
        return bool(uses) and uses <= (USES_OF_A_GATE if is_beside_signed_data else USES_OF_A_PROBABILITY)

    def sought_sign(self, index: int) -> int:
        """1 if the reference only seeks the largest elements of that input, -1 for the smallest, and else 0."""
        uses = self._uses[index] - {"gather", "index"}
        for sign, operators in ((1, SEEKS_LARGEST), (-1, SEEKS_SMALLEST)):
            if uses and all(map(operators.fullmatch, uses)):
                return sign
        return 0

    def _note_uses(self, name: str, args: Any, result: Any) -> None:
        operands = list(tensors_among(args))
        is_threshold = name in USES_OF_A_PROBABILITY and len(operands) == 1  # such as zero, for a sign
        uses_of_operands = [self._uses_by_address.get(address_of(operand)) for operand in operands]
        for operand, uses in zip(operands, uses_of_operands, strict=True):
            if uses is not None and name != "_to_copy":
                is_divisor = name == "div" and operand is args[1]
                uses.add("divisor" if is_divisor else "threshold" if is_threshold else name)
        for tensor in tensors_among([result]):
            self._uses_by_address.pop(address_of(tensor), None)
        if name == "_to_copy" and uses_of_operands[0] is not None:
            self._uses_by_address[address_of(result)] = uses_of_operands[0]

    def _note_clamp(self, operand: torch.Tensor, limits: list[Any]) -> None:
        self._clamps += 1
        least, most = range_of(operand)
        for limit in limits if least < most else ():
            if isinstance(limit, int | float) or (isinstance(limit, torch.Tensor) and limit.numel() == 1):
                value = float(limit)
                self.bounds.add((self._clamps, value))
                if least + CLEARANCE * abs(value) < value < most - CLEARANCE * abs(value):
                    self.passed_bounds.add((self._clamps, value))

    def _note_exponential(self, name: str, operand: torch.Tensor) -> None:
        """Attention's exponents are the products of its queries and keys."""
        self.has_exponentials = True
        largest = max(abs(end) for end in range_of(operand))
        self.largest_exponent = max(self.largest_exponent, largest**2 if "attention" in name else largest)

    def _note_definedness(self, name: str, args: Any, kwargs: dict[str, Any]) -> None:
        if name == "_to_copy" and kwargs.get("dtype") in NARROW_INTEGERS and args[0].is_floating_point():
            (least, most), limits = range_of(args[0]), torch.iinfo(kwargs["dtype"])
            is_undefined = not limits.min - 1 < least <= most < limits.max + 1  # as with NaN too
        elif name in ("searchsorted", "bucketize") and kwargs.get("sorter") is None:
            is_undefined = bool((args[name == "bucketize"].diff() < 0).any())
        else:
            return
        self.may_be_undefined = True
        self.is_undefined |= is_undefined

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        computes_indices = (
            name == "_to_copy"
            and kwargs.get("dtype") in (torch.int32, torch.int64)
            and args[0].is_floating_point()
            and address_of(args[0]) not in self._addresses_of_inputs
        )
        self.may_assert |= name in ASSERTING or computes_indices
        self._note_definedness(name, args, kwargs)
        if (fixed_bounds := CLAMPS.get(name.removesuffix("_"))) is not None:
            self._note_clamp(args[0], [*fixed_bounds, *args[1:], *kwargs.values()])
        elif name in PIECEWISE_LOSSES:
            self._note_clamp((args[0] - args[1]).abs(), [argument(PIECEWISE_LOSSES[name], operator, args, kwargs)])
        elif name != "expand" and any(word in name for word in EXPONENTIAL):
            self._note_exponential(name, args[0])
        result = operator(*args, **kwargs)
        is_dense = all(one.layout == torch.strided for one in tensors_among([*args, result]))
        if is_dense and not operator.is_view:
            self._note_uses(name, args, result)
        return result
