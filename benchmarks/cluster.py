"""How fast a Cluster hands out requests to stand-in judges."""

import importlib
import os
import subprocess
import sys
import time

from driver import ROOT, show

REQUESTS = 10_000


def measure() -> None:
    sys.path.append(str(ROOT / "tests/package"))
    local = importlib.import_module("local_cluster")
    with local.local_cluster(3), importlib.import_module("opjudge.ray").Cluster(program=local.PROGRAM) as judges:
        requests = [
            {"problem_source": f"{number % 16:2000}", "source": f"{number:4000}"} for number in range(REQUESTS)
        ]
        start = time.monotonic()
        right = sum(
            result.reason == one["source"] for result, one in zip(judges.map(requests), requests, strict=True)
        )
        rate = REQUESTS / (time.monotonic() - start)
    show(
        f"{right} of {REQUESTS} requests, over 3 nodes",
        f"{rate:.0f} a second",
        ">= 500",
        right == REQUESTS and rate >= 500,
    )


def cluster() -> None:
    """Requests a second through a Ray cluster on this machine, with stand-in judges."""
    variables = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    subprocess.run([sys.executable, ROOT / "tests/package/on_loopback.py", __file__], env=variables, check=True)


if __name__ == "__main__":
    measure()
