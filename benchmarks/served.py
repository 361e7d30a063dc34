"""Starts `opjudge serve` on the loopback address, and calls it as a client would. The tests use it too."""

import http.client
import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OPJUDGE = Path(os.environ.get("OPJUDGE", ROOT / "build/bin/opjudge")).resolve()
BOUNDARY = "boundary-of-the-form"
FORM_TYPE = f"multipart/form-data; boundary={BOUNDARY}"
SUBMISSIONS = "/api/v1/submissions"


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self) -> Any:
        return json.loads(self.text)


def form(files: Sequence[tuple[str, str | bytes]], **fields: str) -> bytes:
    parts = [(f'name="file"; filename="{name}"', content) for name, content in files]
    parts += [(f'name="{name}"', value) for name, value in fields.items()]
    body = b""
    for disposition, content in parts:
        body += f"--{BOUNDARY}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n".encode()
        body += (content.encode() if isinstance(content, str) else content) + b"\r\n"
    return body + f"--{BOUNDARY}--\r\n".encode()


class Served:
    """Serves the folder `results` under the contest.yaml beside it."""

    def __init__(self, folder: Path, *flags: str, program: Path = OPJUDGE) -> None:
        self.folder, self.flags, self.program = folder, flags, program
        self.port = 0
        self.start()

    def start(self) -> None:
        """On the port that it had, if it ran before."""
        command = [str(self.program), "serve", "results", "--listen", f"127.0.0.1:{self.port}", *self.flags]
        with (self.folder / "serve.log").open("a") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.process.stdout is not None
        with self.process.stdout as output:
            line = output.readline()
        if not line:
            raise RuntimeError(self.log())
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])

    def stop(self, ending: signal.Signals = signal.SIGKILL) -> int:
        self.process.send_signal(ending)
        return self.process.wait()

    def log(self) -> str:
        return (self.folder / "serve.log").read_text()

    def call(self, path: str, token: str = "", body: Any = None, headers: dict[str, str] | None = None) -> Answer:
        """A POST if there is a body."""
        usual = {"Content-Type": FORM_TYPE} | ({"Authorization": f"Bearer {token}"} if token else {})
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request("GET" if body is None else "POST", path, body, usual | (headers or {}))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def send(self, token: str, name: str, content: str | bytes, **fields: str) -> Answer:
        return self.call(SUBMISSIONS, token, form([(name, content)], **fields))

    def result(self, token: str, submission: str) -> Any:
        end = time.monotonic() + 800
        while time.monotonic() < end:
            answer = self.call(f"{SUBMISSIONS}/{submission}?wait=5", token).json
            if answer["state"] == "done":
                return answer
        raise TimeoutError(self.log())
