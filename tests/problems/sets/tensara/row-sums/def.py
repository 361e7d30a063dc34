"""The sum of each row, from a generator with a fixed seed on the device `cuda`."""

import torch
from problem import Problem


class RowSums(Problem):
    parameters = (
        {"name": "x", "type": "float", "pointer": True, "const": True},
        {"name": "sums", "type": "float", "pointer": True, "const": False},
        {"name": "rows", "type": "size_t", "pointer": False, "const": False},
    )

    def __init__(self):
        super().__init__(name="row-sums")

    def reference_solution(self, x):
        return x.sum(1)

    def generate_test_cases(self):
        def create_inputs():
            generator = torch.Generator(device="cuda").manual_seed(Problem.get_seed(self.name))
            return (torch.randn(50, 8, device="cuda", dtype=self.param_dtype(0), generator=generator),)

        return [{"name": "50 x 8", "rows": 50, "create_inputs": create_inputs}]

    def verify_result(self, expected, actual):
        return torch.allclose(actual, expected, atol=1e-4), {"message": "the sums differ"}

    def get_extra_params(self, case):
        return [case["rows"]]

    def get_flops(self, case):
        return 7 * case["rows"]
