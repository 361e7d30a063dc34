"""Prints what opjudge must know about this interpreter, as JSON on the last line. It imports no large package."""

import importlib.metadata
import importlib.util
import json
import os
import platform
import runpy
import sys

del sys.path[0]
packages = {}
# Any other folder on the path may hold the contest's files.
folders = [path for path in sys.path if os.path.basename(path.rstrip("/")) in ("site-packages", "dist-packages")]
for name in ("torch", "triton", "numpy", "cupy", "numba"):
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        continue
    package_folder = os.path.dirname(spec.origin)
    folders.append(package_folder)
    # Triton's distribution has several names, such as pytorch-triton-rocm.
    records = [record for record in os.listdir(os.path.dirname(package_folder)) if record.endswith("-info")]
    named = [record for record in sorted(records, key=len) if name in record.split("-")[0].lower().split("_")]
    if named:
        path = os.path.join(os.path.dirname(package_folder), named[0])
        packages[name] = importlib.metadata.Distribution.at(path).version
    else:
        packages[name] = "of unknown version"
    # conda's builds for the CPU and for CUDA have one version.
    if name == "torch" and "+" not in packages[name] and os.path.exists(os.path.join(package_folder, "version.py")):
        build = runpy.run_path(os.path.join(package_folder, "version.py"))
        packages[name] += "".join(f" for {kind} {build[kind]}" for kind in ("cuda", "hip") if build.get(kind))

facts = {
    "executable": sys.executable,
    "version": platform.python_version(),
    "too_old": sys.version_info < (3, 10),
    "packages": packages,
    "prefixes": [sys.prefix, sys.base_prefix],
    "folders": folders,
}
print("\n" + json.dumps(facts))
