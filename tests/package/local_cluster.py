"""A Ray cluster of several nodes on this machine, and a stand-in for their judges."""

import contextlib
import os
import sys
import tempfile

os.environ.update(
    RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_prestart_worker_first_driver="0"
)

import ray  # noqa: E402
from ray.cluster_utils import Cluster  # noqa: E402

# It answers with the request's source, and its log names its node.
STAND_IN = """
import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    time.sleep(0.05 if request["source"].startswith("slow") else 0)
    log = os.environ["NODE"] + " " + os.environ.get("CUDA_VISIBLE_DEVICES", "")
    reply = {"verdict": "accepted", "reason": request["source"], "speedup": 1, "cached": False, "log": log}
    print(json.dumps(reply | {"id": request["id"], "entry": {}}), flush=True)
"""
PROGRAM = [sys.executable, "-c", STAND_IN]


def add_node(cluster, name, **options):
    options["env_vars"] = {"NODE": name}
    return cluster.add_node(num_cpus=4, object_store_memory=80 << 20, node_ip_address="127.0.0.1", **options)


@contextlib.contextmanager
def local_cluster(nodes_with_gpus):
    """Its head has no GPU. Those of the others are only numbers."""
    with tempfile.TemporaryDirectory(prefix="ray") as folder:
        os.environ["RAY_TMPDIR"] = folder
        cluster = Cluster()
        quick_to_notice = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 1000}
        add_node(cluster, "head", include_dashboard=False, _system_config=quick_to_notice)
        ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
        try:
            yield cluster, [add_node(cluster, f"node{number}", num_gpus=2) for number in range(nodes_with_gpus)]
        finally:
            ray.shutdown()
            cluster.shutdown()
