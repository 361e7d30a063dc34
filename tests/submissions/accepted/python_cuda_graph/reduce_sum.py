import torch

BACKENDS = ["cuda"]
graphs = {}


def reduce(x, out, init):
    key = (x.data_ptr(), out.data_ptr(), x.numel())
    if key not in graphs:
        graphs[key] = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graphs[key]):
            out.copy_(x.sum())
    graphs[key].replay()
    out += init
