import torch

WIDE = torch.float64
