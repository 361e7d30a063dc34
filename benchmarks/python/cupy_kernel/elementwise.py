import cupy
import torch

BACKENDS = ["cuda"]
add_kernel = cupy.RawKernel(
    """extern "C" __global__ void add_kernel(const float* a, const float* b, float* out, int n) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) asm("add.f32 %0, %1, %2;" : "=f"(out[i]) : "f"(a[i]), "f"(b[i]));  // CuPy compiles with -ftz
    }""",
    "add_kernel",
)


def add(a: torch.Tensor, b: torch.Tensor, out: torch.Tensor) -> None:
    add_kernel(((len(a) + 255) // 256,), (256,), (*map(cupy.asarray, (a, b, out)), cupy.int32(len(a))))
