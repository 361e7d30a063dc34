"""Starts the fork server. Usage: python opjudge_runner ADDRESS LIBSTDC++, with opjudge's socket as descriptor 3."""

import os
import sys

sys.path[0] = os.path.dirname(sys.path[0])
sys.dont_write_bytecode = True  # opjudge's own folder is no place for it
from opjudge_runner import fork_server  # noqa: E402

fork_server.main(address=sys.argv[1], own_libstdcxx=sys.argv[2])
