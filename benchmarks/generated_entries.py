"""Sixteen problems in KernelBench's format, and eight entries for each, as models write them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RowFunction:
    """y = result(x, total), where total is the sum of term(x) over the row. They serve all three languages."""

    name: str
    result: str
    term: str = "x"
    has_linear_layer: bool = False


FUNCTIONS = [
    RowFunction("relu", "0.5 * (x + abs(x))"),
    RowFunction("sigmoid", "1.0 / (1.0 + exp(-x))"),
    RowFunction("swish", "x / (1.0 + exp(-x))"),
    RowFunction("softsign", "x / (1.0 + abs(x))"),
    RowFunction("softplus", "log(1.0 + exp(x))"),
    RowFunction("quick_gelu", "x / (1.0 + exp(-1.702 * x))"),
    RowFunction("leaky_relu", "0.505 * x + 0.495 * abs(x)"),
    RowFunction("tanh", "2.0 / (1.0 + exp(-2.0 * x)) - 1.0"),
    RowFunction("softmax", "exp(x) / total", "exp(x)"),
    RowFunction("log_softmax", "x - log(total)", "exp(x)"),
    RowFunction("rms_norm", "x / sqrt(total / 1024.0 + 1e-5)", "x * x"),
    RowFunction("l2_norm", "x / sqrt(total)", "x * x"),
    RowFunction("l1_norm", "x / total", "abs(x)"),
    RowFunction("centre", "x - total / 1024.0"),
    RowFunction("linear_swish", "x / (1.0 + exp(-x))", has_linear_layer=True),
    RowFunction("linear_softmax", "exp(x) / total", "exp(x)", has_linear_layer=True),
]

PROBLEM = """import torch
from torch import abs, exp, log, sqrt

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = {layer}
    def forward(self, x):
        x = self.layer(x)
        total = ({term}).sum(1, keepdim=True)
        return {result}

def get_init_inputs(): return []
def get_inputs(): return [torch.randn(4096, 1024)]
"""

MODEL = """
class ModelNew(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = {layer}
        {in_init}
    def forward(self, x):
        x = self.layer(x).contiguous()
        {in_forward}
"""

TRITON = """import torch
import triton
import triton.language as tl
from triton.language import abs, exp, log, sqrt

{decorator}
@triton.jit
def kernel(source, target, columns, BLOCK: tl.constexpr):
    at = tl.program_id(0) * columns + tl.arange(0, BLOCK)
    x = tl.load(source + at)
    total = tl.sum({term}, axis=0)
    tl.store(target + at{stray}, {result})
"""
AUTOTUNE = "@triton.autotune([triton.Config({}, num_warps=warps) for warps in (2, 4, 8)], key=['columns'])"
LAUNCH = "y = torch.empty_like(x); kernel[(len(x),)](x, y, x.shape[1], BLOCK=1024{more}); return y"

EXTENSION = '''import torch
from torch.utils.cpp_extension import load_inline

SOURCE = """
#include <torch/extension.h>
#include <cuda_runtime.h>

__global__ void row_kernel(const float* source, float* target, int columns) {{
  __shared__ float sums[32];
  const long at = static_cast<long>(blockIdx.x) * columns + threadIdx.x;
  const float x = source[at];
  float total = {term};
  for (int distance = 16; distance > 0; distance /= 2) total += __shfl_xor_sync(~0u, total, distance);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = total;
  __syncthreads();
  total = 0;
  for (int warp = 0; warp < 32; ++warp) total += sums[warp];
  target[at{stray}] = {result};
}}

torch::Tensor rows(torch::Tensor x) {{
  TORCH_CHECK(x.is_cuda(), "x must be on the GPU");
  auto y = torch::empty_like(x);
  row_kernel<<<x.size(0), 1024>>>(x.data_ptr<float>(), y.data_ptr<float>(), x.size(1));
  return y;
}}
"""

def build():
    return load_inline("rows", "torch::Tensor rows(torch::Tensor x);", SOURCE, functions=["rows"]{flags})

extension = {at_top}
'''

TORCH = """import torch
from torch import abs, exp, log, sqrt

{decorator}
def rows(x):
    total = ({term}).sum(1, keepdim=True)
    return {result}
"""


@dataclass(frozen=True)
class Entry:
    problem: Path
    style: str
    source: str
    is_right: bool


def layer_of(function: RowFunction) -> str:
    return "torch.nn.Linear(1024, 1024)" if function.has_linear_layer else "torch.nn.Identity()"


def source_of(function: RowFunction, style: str, mistake: str, number: int) -> str:
    """`number` makes it unlike every other."""
    result = {"value": f"1.05 * ({function.result})", "name": f"scale * ({function.result})"}.get(
        mistake, function.result
    )
    parts = {"term": function.term, "result": result, "stray": " + 40000000000" if mistake == "address" else ""}
    in_init, in_forward = "pass", "return rows(x)"
    if style.startswith("triton"):
        is_tuned = style == "triton, autotuned"
        head = TRITON.format(decorator=AUTOTUNE if is_tuned else "", **parts)
        in_forward = LAUNCH.format(more="" if is_tuned else f", num_warps={2 << number % 3}")
    elif style.startswith("load_inline"):
        flags = ', extra_cflags=["-O3"], extra_cuda_cflags=["-O3"]' if number % 2 else ""
        head = EXTENSION.format(at_top="build()" if style.endswith("top") else "None", flags=flags, **parts)
        in_init = "self.extension = " + ("build()" if style.endswith("__init__") else "extension")
        in_forward = "self.extension = self.extension or build(); return self.extension.rows(x)"
    else:
        head = TORCH.format(decorator="@torch.compile" if style == "torch.compile" else "", **parts)
        in_forward = "return rows(x[1:])" if mistake == "address" else in_forward
    model = MODEL.format(layer=layer_of(function), in_init=in_init, in_forward=in_forward)
    return f"{head}{model}{'    def' if mistake == 'syntax' else ''}\n# sample {number}\n"


def write_problem(function: RowFunction, folder: Path) -> Path:
    path = folder / f"{function.name}.py"
    path.write_text(PROBLEM.format(layer=layer_of(function), term=function.term, result=function.result))
    return path


def training_step(folder: Path) -> list[Entry]:
    """Half are Triton, a quarter load_inline, the rest torch and torch.compile. A fifth are broken."""
    places = ["load_inline at the top", "load_inline in __init__", "load_inline in forward"]
    mistakes = ["value", "name", "address", "value", "syntax"]
    entries: list[Entry] = []
    for index, function in enumerate(FUNCTIONS):
        problem = write_problem(function, folder)
        extensions = [places[(2 * index) % 3], places[(2 * index + 1) % 3]]
        for style in [
            "triton",
            extensions[0],
            "triton",
            "torch",
            "triton, autotuned",
            extensions[1],
            "triton",
            "torch.compile",
        ]:
            number = len(entries)
            mistake = mistakes[number // 5 % len(mistakes)] if number % 5 == 4 else ""
            entries.append(Entry(problem, style, source_of(function, style, mistake, number), not mistake))
    return entries
