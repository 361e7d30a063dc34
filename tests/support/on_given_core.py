#!/usr/bin/env python3
"""Runs a command on the core that ctest has given its test, or on all cores if it has given none."""

import os
import re
import sys

if given := re.match(r"id:(\d+)", os.environ.get("CTEST_RESOURCE_GROUP_0_CORES", "")):
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[int(given[1]) % len(cores)]])
os.execvp(sys.argv[1], sys.argv[1:])
