"""PyTorch's names for kinds of device, and its errors for a full one."""

import torch

ANY_GPU = "cuda"  # whoever made it


def is_gpu(device: str) -> bool:
    return device == ANY_GPU


def is_out_of_memory(error: BaseException) -> bool:
    is_refused_by_host = isinstance(error, RuntimeError) and "DefaultCPUAllocator" in str(error)
    return is_refused_by_host or isinstance(error, MemoryError | torch.cuda.OutOfMemoryError)
