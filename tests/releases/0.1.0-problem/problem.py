import torch


class Model(torch.nn.Module):
    def forward(self, x):
        return x.abs()


def get_init_inputs():
    return []


def get_inputs():
    return [torch.rand(512, 512, dtype=torch.float16)]
