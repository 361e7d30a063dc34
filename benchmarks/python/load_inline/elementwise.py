from pathlib import Path

from torch.utils.cpp_extension import load_inline

BACKENDS = ["cuda"]
SIGNATURE = "void add(torch::Tensor a, torch::Tensor b, torch::Tensor out)"
BODY = "{ launch_add(a.data_ptr<float>(), b.data_ptr<float>(), out.data_ptr<float>(), a.numel()); }"
kernel = Path(__file__).with_name("add.cuh").read_text()
add = load_inline("inline_add", SIGNATURE + ";", kernel + SIGNATURE + BODY, functions="add").add
