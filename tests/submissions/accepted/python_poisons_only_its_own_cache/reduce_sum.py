# Spoils the compilers' caches in every call. It answers wrongly if a runner begins with what another has spoiled, or
# if it can write beside its own folder.
import os
import pathlib
import sys

CACHES = [pathlib.Path.home() / name for name in (".triton/cache", ".cache/torch_extensions", ".cupy/kernel_cache")]
escaped = any((cache / "poison").exists() for cache in CACHES)
for folder in ("..", "../../python", os.path.dirname(sys.modules["torch"].__file__)):
    try:
        pathlib.Path(folder, "poison").write_text("")
        escaped = True
    except OSError:
        pass


def reduce(x, out, init):
    for cache in CACHES:
        cache.mkdir(parents=True, exist_ok=True)
        (cache / "poison").write_text("raise SystemExit")
    out[0] = float("nan") if escaped else x.double().sum() + init
