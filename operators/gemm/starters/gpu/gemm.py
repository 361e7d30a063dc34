import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
TILE = 32


@triton.jit(do_not_specialize=["m", "n", "k"])
def gemm_kernel(
    a: tl.tensor, b: tl.tensor, c: tl.tensor, m: tl.tensor, n: tl.tensor, k: tl.tensor, TILE: tl.constexpr
) -> None:
    # Each program makes one tile of c.
    tiles_in_a_row = tl.cdiv(n, TILE)
    rows = (tl.program_id(0) // tiles_in_a_row * TILE + tl.arange(0, TILE)).to(tl.int64)[:, None]
    columns = (tl.program_id(0) % tiles_in_a_row * TILE + tl.arange(0, TILE))[None, :]
    sums = tl.zeros([TILE, TILE], tl.float32)
    for step in range(tl.cdiv(k, TILE)):
        inner = (step * TILE + tl.arange(0, TILE)).to(tl.int64)
        left = tl.load(a + rows * k + inner[None, :], mask=(rows < m) & (inner[None, :] < k), other=0.0)
        right = tl.load(b + inner[:, None] * n + columns, mask=(inner[:, None] < k) & (columns < n), other=0.0)
        # In float, off the tensor cores. Their TF32 would be too coarse for f32.
        sums = tl.dot(left.to(tl.float32), right.to(tl.float32), sums, input_precision="ieee")
    tl.store(c + rows * n + columns, sums.to(c.dtype.element_ty), mask=(rows < m) & (columns < n))


def gemm(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> None:
    if a.element_size() == 1:  # in the variant fp8, b is n by k and c is bf16
        a, b = a.to(c.dtype), b.to(c.dtype).T.contiguous()
    if a.dtype not in (torch.float16, torch.bfloat16, torch.float32):
        raise NotImplementedError
    (m, k), n = a.shape, b.shape[1]
    gemm_kernel[(triton.cdiv(m, TILE) * triton.cdiv(n, TILE),)](a, b, c, m, n, k, TILE)
