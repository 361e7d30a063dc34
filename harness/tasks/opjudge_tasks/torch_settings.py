"""PyTorch's global settings, which a problem's code may change for the whole process."""

from __future__ import annotations

import contextlib
import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch


class Setting(NamedTuple):
    value: Any  # when it was read
    set: Callable[[Any], Any]


def read_attributes(*paths: str) -> list[Setting]:
    """Those under torch.backends that this version of PyTorch has."""
    settings = []
    for path in paths:
        owner_path, _, name = f"backends.{path}".rpartition(".")
        with contextlib.suppress(AttributeError):
            owner = operator.attrgetter(owner_path)(torch)
            settings.append(Setting(getattr(owner, name), functools.partial(setattr, owner, name)))
    return settings


def read_precisions() -> list[Setting]:
    """Setting one also sets some of those after it. PyTorch refuses to read the first two, which are its older
    switches, while an `fp32_precision` contradicts them."""
    products, convolutions = "highest", True
    with contextlib.suppress(RuntimeError):
        products = torch.get_float32_matmul_precision()
    with contextlib.suppress(RuntimeError):
        convolutions = torch.backends.cudnn.allow_tf32
    owners = ["", "cuda.matmul.", "cudnn.", "cudnn.conv.", "cudnn.rnn."]
    owners += ["mkldnn.", "mkldnn.matmul.", "mkldnn.conv.", "mkldnn.rnn."]
    return [
        Setting(products, torch.set_float32_matmul_precision),
        Setting(convolutions, functools.partial(setattr, torch.backends.cudnn, "allow_tf32")),
        *read_attributes(*(f"{owner}fp32_precision" for owner in owners)),
    ]


def read_switches() -> list[Setting]:
    cuda = torch.backends.cuda
    return [
        Setting(torch.get_default_dtype(), torch.set_default_dtype),
        Setting(torch.is_grad_enabled(), torch.set_grad_enabled),
        Setting(torch.are_deterministic_algorithms_enabled(), torch.use_deterministic_algorithms),
        Setting(cuda.flash_sdp_enabled(), cuda.enable_flash_sdp),
        Setting(cuda.mem_efficient_sdp_enabled(), cuda.enable_mem_efficient_sdp),
        Setting(cuda.cudnn_sdp_enabled(), cuda.enable_cudnn_sdp),
        Setting(cuda.math_sdp_enabled(), cuda.enable_math_sdp),
        *read_attributes("cudnn.enabled", "cudnn.benchmark", "cudnn.deterministic", "mkldnn.enabled"),
        *read_attributes(
            "cuda.matmul.allow_fp16_accumulation",
            "cuda.matmul.allow_fp16_reduced_precision_reduction",
            "cuda.matmul.allow_bf16_reduced_precision_reduction",
        ),
    ]


class SavedSettings:
    def __init__(self) -> None:
        self._precisions = read_precisions()
        self._switches = read_switches()

    def restore(self) -> None:
        for setting in self._precisions:
            setting.set(setting.value)
        for setting, current in zip(self._switches, read_switches(), strict=True):
            if current.value != setting.value:  # setting one of them imports much of PyTorch's compiler
                setting.set(setting.value)
        torch.set_default_device(None)
        torch.set_flush_denormal(False)


@contextlib.contextmanager
def full_precision() -> Iterator[None]:
    """In it, products and convolutions of f32 use neither TF32 nor bf16."""
    saved = products, convolutions, *others = read_precisions()
    products.set("highest")
    convolutions.set(False)
    for setting in others:
        setting.set("ieee")
    try:
        yield
    finally:
        for setting in saved:
            setting.set(setting.value)
