"""A tiled product on the tensor cores, for f16 and bf16. The autotuner picks the tile for each ranked size."""

import torch
import triton
import triton.language as tl

BACKENDS = ["cuda", "hip"]
TILES = [(64, 64, 4), (128, 128, 8), (128, 256, 8)]  # rows, columns and warps


@triton.autotune(
    [
        triton.Config({"ROWS": rows, "COLUMNS": columns}, num_warps=warps, num_stages=3)
        for rows, columns, warps in TILES
    ],
    key=["m", "n", "k"],
)
@triton.jit
def gemm_kernel(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    ROWS: tl.constexpr,
    COLUMNS: tl.constexpr,
    DEPTH: tl.constexpr,
    BAND: tl.constexpr,
) -> None:
    # Programs go down a band of a few rows of tiles before they go across, so those that run together read the
    # same parts of a and b from the cache.
    tiles_in_a_band = BAND * tl.cdiv(n, COLUMNS)
    first_row = tl.program_id(0) // tiles_in_a_band * BAND
    height = tl.minimum(tl.cdiv(m, ROWS) - first_row, BAND)
    place = tl.program_id(0) % tiles_in_a_band
    rows = ((first_row + place % height) * ROWS + tl.arange(0, ROWS))[:, None]
    columns = (place // height * COLUMNS + tl.arange(0, COLUMNS))[None, :]
    inner = tl.arange(0, DEPTH)

    left = a + rows.to(tl.int64) * k + inner[None, :]
    right = b + inner[:, None] * n + columns
    sums = tl.zeros([ROWS, COLUMNS], tl.float32)
    for done in range(0, k, DEPTH):
        left_tile = tl.load(left, mask=(rows < m) & (inner[None, :] < k - done), other=0.0)
        right_tile = tl.load(right, mask=(inner[:, None] < k - done) & (columns < n), other=0.0)
        sums = tl.dot(left_tile, right_tile, sums)
        left += DEPTH
        right += DEPTH * n
    tl.store(c + rows.to(tl.int64) * n + columns, sums.to(c.dtype.element_ty), mask=(rows < m) & (columns < n))


def gemm(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> None:
    if a.dtype not in (torch.float16, torch.bfloat16):
        raise NotImplementedError
    (m, k), n = a.shape, b.shape[1]

    def grid(tile: dict[str, int]) -> tuple[int]:
        return (triton.cdiv(m, tile["ROWS"]) * triton.cdiv(n, tile["COLUMNS"]),)

    gemm_kernel[grid](a, b, c, m, n, k, DEPTH=64, BAND=8)
