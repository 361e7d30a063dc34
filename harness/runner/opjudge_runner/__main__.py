"""Usage: python opjudge_runner LIBSTDC++ ADDRESS, for the fork server, with opjudge's socket as descriptor 3.

With a runner's arguments in place of the address, it is that runner itself.
"""

import importlib
import os
import sys

sys.path[0] = os.path.dirname(sys.path[0])
sys.dont_write_bytecode = True  # opjudge's own folder is no place for it
from opjudge_tasks.libstdcxx import load_newer_libstdcxx  # noqa: E402

load_newer_libstdcxx(sys.argv[1])
if len(sys.argv) == 3:
    importlib.import_module("opjudge_runner.fork_server").main(address=sys.argv[2])
else:
    importlib.import_module("opjudge_runner.runner").main(sys.argv[2:])
