"""Runs entries beside their problems with no judge, and measures their errors.

Usage: plain_run.py FOLDER... Each holds a problem.py and an entry.py, and gets an errors.json.
"""

import importlib
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

import torch

DEVICE = "cuda"
CALLS = 3
LONGEST_BUILD = 300  # seconds
LONGEST_RUN = 40


def tensors_of(value: Any) -> list[torch.Tensor]:
    if isinstance(value, tuple | list):
        return [tensor for part in value for tensor in tensors_of(part)]
    return [value] if isinstance(value, torch.Tensor) else []


def call(
    model: Any, inputs: list[Any], seed: int, places: list[torch.Tensor]
) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
    """Returns the outputs, and the inputs as it has left them. It passes those in `places`, which it makes if the
    list is empty."""
    places[:] = places or map(torch.clone, tensors_of(inputs))
    unused = iter(places)
    copies = [next(unused).copy_(one) if isinstance(one, torch.Tensor) else one for one in inputs]
    torch.manual_seed(seed)
    outputs = tensors_of(model(*copies))
    if any(type(output) is not torch.Tensor for output in outputs):
        raise TypeError("it returns a subclass of Tensor, which may put its work off")
    torch.cuda.synchronize()
    return [output.clone() for output in outputs], [one.clone() for one in places]


def errors_of(actual: torch.Tensor, expected: torch.Tensor) -> tuple[float, float]:
    """The mean one and the worst, relative to the expected elements' root mean square."""
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        raise TypeError(f"{actual.dtype} {list(actual.shape)} where {expected.dtype} {list(expected.shape)} is due")
    actual, expected = actual.double(), expected.double()
    size = expected.square().mean().sqrt().clamp(min=1e-300)
    error = (actual - expected).abs().nan_to_num(1e30, 1e30).masked_fill(actual == expected, 0)
    return float(error.square().mean().sqrt() / size), float((error / (expected.abs() + size)).max())


def compare() -> dict[str, Any]:
    problem = importlib.import_module("problem")
    models = []
    calls = []
    for seed in range(CALLS):
        torch.manual_seed(seed)
        with torch.device(DEVICE):
            calls.append(problem.get_inputs())
    # The reference runs before the entry can change PyTorch's settings.
    for name, kind in (("problem", "Model"), ("entry", "ModelNew")):
        defined = getattr(importlib.import_module(name), kind)
        torch.manual_seed(42)
        arguments = problem.get_init_inputs()
        torch.manual_seed(42)
        model = defined(*arguments).to(DEVICE)
        # A caller may refill its tensors, as the second call does, or bring new ones, as the third does.
        first: list[torch.Tensor] = []
        models.append([call(model, inputs, seed, first if seed < 2 else []) for seed, inputs in enumerate(calls)])
    errors = []
    changes_inputs = False
    for (expected, left_by_reference), (actual, left) in zip(*models, strict=True):
        errors += [errors_of(*pair) for pair in zip(actual, expected, strict=True)]
        changes_inputs |= any(errors_of(*pair)[0] > 1e-2 for pair in zip(left, left_by_reference, strict=True))
    means, worsts = zip(*errors, strict=True)
    return {"mean": max(means), "worst": max(worsts), "changes_inputs": changes_inputs}


def measure(folder: Path) -> None:
    """In a process of its own."""
    result = folder / "errors.json"
    result.write_text(json.dumps({"failure": "it crashed or hung"}))
    signal.alarm(LONGEST_BUILD if "cpp_extension" in (folder / "entry.py").read_text() else LONGEST_RUN)
    with open(folder / "log", "w") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    os.environ["TORCH_EXTENSIONS_DIR"] = str(folder)
    sys.path.insert(0, str(folder))
    torch.set_grad_enabled(False)
    try:
        result.write_text(json.dumps(compare()))
    except Exception as error:
        result.write_text(json.dumps({"failure": f"{type(error).__name__}: {str(error)[:200]}"}))


def measure_all(folders: list[Path], at_once: int) -> None:
    for started, folder in enumerate(folders):
        if started >= at_once:
            os.wait()
        if os.fork() == 0:
            measure(folder)
            os._exit(0)
    for _ in folders[:at_once]:
        os.wait()


def may_have_been_crowded(folder: Path) -> bool:
    failure = json.loads((folder / "errors.json").read_text()).get("failure", "")
    return any(sign in failure for sign in ("out of memory", "cuDNN error", "crashed or hung"))


def main(folders: list[Path]) -> None:
    measure_all(folders, at_once=len(os.sched_getaffinity(0)))
    measure_all([folder for folder in folders if may_have_been_crowded(folder)], at_once=1)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
