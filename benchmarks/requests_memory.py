"""Whether `opjudge batch` grows as requests go by."""

import json
import os
import subprocess
import threading
import time
from pathlib import Path
from typing import IO

from driver import OPJUDGE, scratch_folder, show

COUNT = 10_000


def request(number: int) -> str:
    """Nineteen in twenty repeat an earlier text. The others are new, and do not compile."""
    source = f"#error {number // 20}\n// {'x' * 20_000}\n"
    return json.dumps({"id": number, "name": "reduce_sum.cpp", "source": source}) + "\n"


def requests_memory() -> None:
    """The memory of `opjudge batch` over 10,000 requests."""
    environment = os.environ | {"OPJUDGE_CACHE": str(scratch_folder())}
    command = [str(OPJUDGE), "batch", "--suite", "smoke"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as batch:
        requests, replies = batch.stdin, batch.stdout
        assert requests is not None and replies is not None

        def send(pipe: IO[str]) -> None:
            pipe.writelines(map(request, range(COUNT)))
            pipe.flush()

        start = time.monotonic()
        threading.Thread(target=send, args=[requests]).start()
        resident = []
        for number in range(1, COUNT + 1):
            if (reply := json.loads(replies.readline())).get("verdict") != "compile_error":
                raise RuntimeError(reply)
            if number in (COUNT // 10, COUNT):
                pages = int(Path(f"/proc/{batch.pid}/statm").read_text().split()[1])
                resident.append(pages * os.sysconf("SC_PAGESIZE") / 2**20)
    figure = f"{resident[0]:.1f} and {resident[1]:.1f} MiB, {time.monotonic() - start:.0f} s"
    show("memory after 1,000 and 10,000 requests", figure, "within 10%", resident[1] < 1.1 * resident[0])
