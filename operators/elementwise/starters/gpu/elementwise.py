import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
BLOCK = 128


@triton.jit
def kernel(
    a: tl.tensor, b: tl.tensor, out: tl.tensor, n: tl.tensor, OPERATION: tl.constexpr, BLOCK: tl.constexpr
) -> None:
    # A branch on a constexpr is decided when the kernel is compiled.
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    x = tl.load(a + offsets, mask=inside)
    if OPERATION == "add":
        result = x + tl.load(b + offsets, mask=inside)
    elif OPERATION == "multiply":
        result = x * tl.load(b + offsets, mask=inside)
    elif OPERATION == "add_scalar":
        result = x + b
    else:
        result = tl.cos(x.to(tl.float64)).to(tl.float32)
    tl.store(out + offsets, result, mask=inside)


def launch(operation: str, a: torch.Tensor, b: torch.Tensor | float, out: torch.Tensor) -> None:
    kernel[(triton.cdiv(a.numel(), BLOCK),)](a, b, out, a.numel(), operation, BLOCK)


def add(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    launch("add", a, b, out)


def multiply(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    launch("multiply", a, b, out)


def cos(a: torch.Tensor, out: torch.Tensor) -> None:
    launch("cos", a, a, out)


def add_inplace(a: torch.Tensor, b: torch.Tensor) -> None:
    launch("add", a, b, a)


def add_scalar(a: torch.Tensor, scalar: float, out: torch.Tensor) -> None:
    launch("add_scalar", a, scalar, out)
