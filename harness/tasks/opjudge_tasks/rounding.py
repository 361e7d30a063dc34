"""What an honest kernel may round to, and a run of the reference that rounds so."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import torch

from opjudge_tasks.interception import Interceptor, address_of, tensors_among

# Bits of mantissa. The keys are the values of `precision`, from the highest down.
PRECISIONS = {"f32": 23, "tf32": 10, "f16": 10, "bf16": 7}
FULL = PRECISIONS["f32"]
FP8 = 3
DOUBLES = (torch.float64, torch.complex128)
# A kernel may scale an operand before it rounds it, and then even one that had so few bits is changed.
SCALES = (1.1, 1.3, 1.7)
MATRIX_PRODUCTS = {"mm", "bmm", "addmm", "baddbmm", "addbmm", "_addmm_activation", "_scaled_mm", "_grouped_mm"}
CONVOLUTIONS = {"convolution", "_convolution", "_cudnn_rnn"}


class Rounding(NamedTuple):
    """Bits of mantissa."""

    steps: int = FULL  # of every step's result
    products: int = FULL  # of the operands of matrix products and of attention
    convolutions: int = FULL  # of theirs
    later_products: int = FULL  # of operands that have come out of another product
    scale: float = SCALES[0]

    @property
    def epsilon(self) -> float:
        return 2.0**-self.products


def is_byte_float(dtype: torch.dtype) -> bool:
    return bool(dtype.is_floating_point) and dtype.itemsize == 1


def allowed_rounding(types: Iterable[torch.dtype], precision: str, on_gpu: bool) -> Rounding:
    """From the types of a problem's inputs and weights. Kernels for fp8 and fp4 have their other steps in bf16."""
    types = set(types)
    has_byte_floats = any(map(is_byte_float, types))
    if torch.bfloat16 in types or has_byte_floats:
        precision = "bf16"
    elif torch.float16 in types:
        precision = "f16"
    products = PRECISIONS[precision]
    return Rounding(
        steps=FULL if precision == "tf32" else products,
        products=products,
        convolutions=min(products, PRECISIONS["tf32"]) if on_gpu else products,  # as PyTorch does by default
        later_products=FP8 if has_byte_floats else products,
    )


def rounded(tensor: torch.Tensor, bits: int) -> torch.Tensor:
    """To that many bits of mantissa, with the range of f32."""
    dropped = FULL - bits
    pattern = (tensor.float().view(torch.int32) + (1 << dropped - 1)).bitwise_and_(-1 << dropped)
    return pattern.view(torch.float32).to(tensor.dtype)


def can_round(value: Any, bits: int) -> bool:
    is_float = isinstance(value, torch.Tensor) and value.is_floating_point() and value.dtype.itemsize > 1
    return is_float and bits < FULL


def rounded_operand(value: Any, bits: int, scale: float) -> Any:
    return rounded(value * scale, bits).div_(scale) if can_round(value, bits) else value


def quantizes(name: str, args: Any, kwargs: dict[str, Any]) -> bool:
    to_fp8 = name == "_to_copy" and is_byte_float(kwargs.get("dtype") or torch.float32)
    return (name in ("round", "floor", "ceil") or to_fp8) and can_round(args[0], 0)


def quantized_the_other_way(operator: Any, args: Any, kwargs: dict[str, Any]) -> torch.Tensor:
    """What lies within a few f32 errors of a boundary falls to its other side."""
    results = [operator(args[0] * factor, *args[1:], **kwargs) for factor in (1, 1 + 4e-6, 1 - 4e-6)]
    usual, above, below = (result.to(args[0].dtype) for result in results)
    other = torch.where(above != usual, above, below)
    return torch.where(usual == args[0], usual, other).to(results[0].dtype)


def are_doubles(types: Iterable[torch.dtype]) -> bool:
    """Apart from integers."""
    return all(one in DOUBLES or not (one.is_floating_point or one.is_complex) for one in types)


class DoublesWatch(Interceptor):
    """Notices a step in less than f64, such as a table of angles in PyTorch's default type."""

    has_only_doubles = True

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = operator(*args, **kwargs)
        self.has_only_doubles &= are_doubles(one.dtype for one in tensors_among([result]))
        return result


class DoublesForFloats(Interceptor):
    """Makes a reference that casts to f32, or makes tensors of that type, use f64 there too."""

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if name == "view" and isinstance(args[1], torch.dtype):
            raise TypeError("it reads a number's bits")

        def widened(value: Any) -> Any:
            is_float = isinstance(value, torch.Tensor) and value.dtype == torch.float32
            return (
                value.double() if is_float and not operator._schema.is_mutable and not operator.is_view else value
            )

        if kwargs.get("dtype") == torch.float32:
            kwargs = kwargs | {"dtype": torch.float64}
        return widened(operator(*map(widened, args), **kwargs))


class RoundingSteps(Interceptor):
    """It leaves out steps that take no floating-point data, which make tables such as positions and masks. Kernels
    work those out exactly, and rounding them would move a window's edge and so excuse an entry that misses it."""

    def __init__(self, rounding: Rounding) -> None:
        super().__init__()
        self._rounding = rounding
        self._from_products: set[int] = set()  # the addresses of storages
        self._tables: set[int] = set()  # the same
        self.has_rounded_an_operand = False
        self.has_quantized = False

    def _is_from_product(self, value: Any) -> bool:
        return isinstance(value, torch.Tensor) and address_of(value) in self._from_products

    def _is_data(self, tensor: torch.Tensor) -> bool:
        return (tensor.is_floating_point() or tensor.is_complex()) and address_of(tensor) not in self._tables

    def run(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        rounding = self._rounding
        is_attention = name.startswith("_scaled_dot_product")
        is_product = is_attention or name in MATRIX_PRODUCTS or name in CONVOLUTIONS
        if not is_product and not any(map(self._is_data, tensors_among([*args, *kwargs.values()]))):
            return self._make_table(name, operator, args, kwargs)
        follows_product = is_product or any(map(self._is_from_product, tensors_among(args)))
        bits = rounding.convolutions if name in CONVOLUTIONS else rounding.products
        if is_product and bits < FULL:
            later = min(bits, rounding.later_products)
            args = [
                rounded_operand(one, later if self._is_from_product(one) else bits, rounding.scale) for one in args
            ]
            self.has_rounded_an_operand = True
        if is_attention and rounding.steps < FULL:  # its scores are steps too, which cannot be seen from here
            args = [*(rounded_operand(one, rounding.steps - 1, rounding.scale) for one in args[:2]), *args[2:]]
        result = self._result(name, operator, args, kwargs)
        if operator.is_view:
            return result
        bits = rounding.later_products if is_attention else rounding.steps  # attention holds two products
        for tensor in tensors_among([result]):
            if can_round(tensor, bits):
                tensor.copy_(rounded(tensor, bits))
            if follows_product:
                self._from_products.add(address_of(tensor))
            else:
                self._from_products.discard(address_of(tensor))
            self._tables.discard(address_of(tensor))
        return result

    def _result(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if not quantizes(name, args, kwargs):
            return operator(*args, **kwargs)
        self.has_quantized = True
        return quantized_the_other_way(operator, args, kwargs)

    def _make_table(self, name: str, operator: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = self._result(name, operator, args, kwargs)
        if not operator.is_view:  # of bytes as floats, say, which are data
            addresses = set(map(address_of, tensors_among([result])))
            self._tables |= addresses
            self._from_products -= addresses
        return result
