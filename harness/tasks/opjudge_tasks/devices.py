"""PyTorch's names for kinds of device."""

ANY_GPU = "cuda"  # whoever made it


def is_gpu(device: str) -> bool:
    return device == ANY_GPU
