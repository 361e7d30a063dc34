"""Keeps the many shapes of the unranked cases from each being tuned and compiled for, which would take minutes.

It also keeps them from using up what torch.compile is willing to compile before the ranked cases come.
"""

import contextlib
import sys
from typing import Any, NoReturn

import torch

MOST_COMPILATIONS = 1024
CONFIG_DOES_NOT_FIT = ("OutOfResources", "CompileTimeAssertionFailure", "PTXASError")


class NotTuned(Exception):
    """The autotuner has no configuration for these arguments yet."""


def refuse_to_tune(arguments: Any) -> NoReturn:
    raise NotTuned


class UntimedCalls:
    def __init__(self) -> None:
        self._untimed = False
        self._stance = "default"
        if autotuner := sys.modules.get("triton.runtime.autotuner"):
            self._spare_autotuning(autotuner.Autotuner)

    def set(self, untimed: bool) -> None:
        """In an untimed call torch.compile uses the code that it has if that fits, and otherwise runs eagerly."""
        self._untimed = untimed
        if "torch._dynamo" not in sys.modules:
            return
        # Past these limits it would run eagerly, also where it is timed.
        config = torch._dynamo.config
        config.cache_size_limit = max(config.cache_size_limit, MOST_COMPILATIONS)
        config.accumulated_cache_size_limit = max(config.accumulated_cache_size_limit, MOST_COMPILATIONS)
        stance = "eager_on_recompile" if untimed else "default"
        if stance != self._stance and hasattr(torch.compiler, "set_stance"):
            torch.compiler.set_stance(stance)
            self._stance = stance

    def _spare_autotuning(self, autotuner: Any) -> None:
        tuning_run = autotuner.run

        def run(kernel: Any, *args: Any, **kwargs: Any) -> Any:
            """In an untimed call, takes the configuration that won for these arguments, which is the one that is
            timed. With none, it takes the one that won last, or else the first that fits."""
            if not self._untimed or len(kernel.configs) < 2:
                return tuning_run(kernel, *args, **kwargs)
            with contextlib.suppress(NotTuned):
                kernel.prune_configs = refuse_to_tune  # the first step of tuning
                try:
                    return tuning_run(kernel, *args, **kwargs)
                finally:
                    del kernel.prune_configs
            every_config = kernel.configs
            kernel.nargs = dict(zip(kernel.arg_names, args, strict=False))
            allowed = kernel.prune_configs(kwargs)
            candidates = [config for config in reversed(kernel.cache.values()) if config in allowed] + allowed
            try:
                for config in candidates[:-1]:
                    kernel.configs = [config]
                    try:
                        return tuning_run(kernel, *args, **kwargs)
                    except Exception as error:
                        if type(error).__name__ not in CONFIG_DOES_NOT_FIT:
                            raise
                kernel.configs = candidates[-1:]
                return tuning_run(kernel, *args, **kwargs)
            finally:
                kernel.configs = every_config

        autotuner.run = run
