"""A small served contest on the CPU, for the service's tests."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from datetime import datetime, timedelta, timezone
from pathlib import Path

from served import OPJUDGE, Served


def honest_sum(first=""):
    return (
        "#include <unistd.h>\ntemplate <class In, class Out> struct ReduceSumAlgorithm {\n"
        f"  void reduce(const In* in, Out* out, int n, Out init) {{ {first} double s = init; "
        "for (int i = 0; i < n; ++i) s += in[i]; *out = s; } };\n"
    )


def broken(number):
    """It is refused in a moment, and no two are the same."""
    return f"#error number {number}\n"


def in_hours(hours):
    return (datetime.now(timezone(timedelta(hours=-7))) + timedelta(hours=hours)).isoformat()


def python_with_torch():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    for python in (os.environ.get("OPJUDGE_PYTHON", ""), cache / "opjudge-python/bin/python3", sys.executable):
        if (
            Path(python).is_file()
            and subprocess.run([python, "-c", "import torch"], capture_output=True).returncode == 0
        ):
            return str(python)
    raise unittest.SkipTest("no Python has PyTorch")


class ContestTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.rules()

    def rules(self, top="", cases="{n: 999}"):
        operators = f"operators:\n  reduce_sum: {{datasets: uniform, cases: {cases}}}\n"
        (self.folder / "contest.yaml").write_text(f"name: Cup\nbackends: [cpu]\n{top}\n{operators}")

    def opjudge(self, *arguments, **variables):
        command = [OPJUDGE, *arguments]
        return subprocess.run(command, cwd=self.folder, env=os.environ | variables, capture_output=True, text=True)

    def output(self, *arguments):
        done = self.opjudge(*arguments, "--format", "json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def team(self, name, *flags):
        return self.opjudge("team", "add", "results", name, *flags).stdout.strip()

    def serve(self, *flags, **keywords):
        self.served = Served(self.folder, *flags, **keywords)
        self.addCleanup(self.served.stop)
        return self.served

    def send(self, token, source, **fields):
        answer = self.served.send(token, "reduce_sum.cpp", source, **fields)
        self.assertEqual(answer.status, 202, answer.text)
        return answer.json["id"]

    def judged(self, token, source, **fields):
        return self.served.result(token, self.send(token, source, **fields))

    def refused(self, answer, status, words):
        self.assertEqual(answer.status, status, answer.text)
        self.assertIn(words, answer.json["detail"])

    def judgings(self):
        """How many each of the teams' submissions has, by id."""
        history = self.output("history", "results")
        return {one["id"]: len(one["judgings"]) for one in history if one["team"] != "reference"}

    def soon(self, condition):
        """It may take minutes, while other tests hold the cores."""
        end = time.monotonic() + 600
        while not condition():
            self.assertLess(time.monotonic(), end, self.served.log())
            time.sleep(0.05)
