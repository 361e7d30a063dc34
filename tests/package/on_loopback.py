"""Runs a script with the tests' Python, in a network that has nothing but loopback. Usage: on_loopback.py SCRIPT.

So nothing of Ray's can call another address.
"""

import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
SET_INTERFACE_FLAGS, UP = 0x8914, 1

if sys.argv[1] == "--inside":
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    sys.exit(subprocess.run([sys.executable, "-B", *sys.argv[2:]]).returncode)

environment = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "opjudge-python")
python = os.environ.get("OPJUDGE_PYTHON") or environment / "bin/python3"
# With processes of its own too, all of which end with it.
unshare = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
if not Path(python).with_name("ray").exists():
    print("the tests' Python has no Ray")
    sys.exit(SKIPPED)
if subprocess.run([*unshare, "true"]).returncode != 0:
    print("this machine allows no network namespace")
    sys.exit(SKIPPED)
os.environ["OPJUDGE_PYTHON"] = str(python)
os.execvp("unshare", [*unshare, python, "-B", __file__, "--inside", *sys.argv[1:]])
