"""The guides' `console` blocks, run as a reader would, and the links between the pages."""

import os
import re
import signal
import socket
import subprocess
import tempfile
import unittest

from contest import python_with_torch
from served import OPJUDGE, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# A command with the text that it is fed, and then its output.
STEP = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END|.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def steps_of(page):
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [step for block in blocks for step in STEP.findall(block)]


def as_script(command, port):
    """A service gets a port of the test's own, and time to start."""
    command = command.replace("127.0.0.1:8080", f"127.0.0.1:{port}")
    if not command.endswith(" &"):
        return command
    wait = "until [ -s log ] || ! kill -0 $!; do sleep 0.1; done; grep . log"
    return f"{command[:-2]} --listen 127.0.0.1:{port} >log 2>/dev/null &\n{wait}"


def outputs_of(steps, **variables):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script = "".join(f'{as_script(command, port)}\nstatus=$?; echo "<exit $status>"\n' for command, _ in steps)
    variables |= {"PATH": f"{OPJUDGE.parent}:{os.environ['PATH']}", "EXAMPLES": str(ROOT / "docs/examples")}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        shell = subprocess.Popen(
            ["bash", "-c", script + "kill $(jobs -p) 2>/dev/null; wait"],
            cwd=folder,
            env=os.environ | variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            shell.wait(800)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            raise
        output.seek(0)
        return re.findall(r"(.*?)<exit (\d+)>\n", output.read(), re.DOTALL)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def follow(self, name, **variables):
        steps = steps_of(ROOT / name)
        self.assertTrue(steps)
        for (command, shown), (output, status) in zip(steps, outputs_of(steps, **variables), strict=True):
            self.assertEqual(status, "0", f"{command}\n{output}")
            for line in shown.splitlines():
                if not re.search(r"\d|\.\.\.", line):
                    self.assertIn(" ".join(line.split()), " ".join(output.split()), command)

    def test_the_readme_can_be_followed(self):
        self.follow("README.md")

    def test_the_guide_for_contestants_can_be_followed(self):
        self.follow("docs/competing.md")

    def test_the_guide_for_organizers_can_be_followed(self):
        self.follow("docs/organizing.md")

    def test_the_guide_for_teachers_can_be_followed(self):
        self.follow("docs/teaching.md")

    def test_the_guide_for_authors_of_operators_can_be_followed(self):
        self.follow("docs/own-operators.md", OPJUDGE_PYTHON=python_with_torch())

    def test_the_guide_for_generated_kernels_can_be_followed(self):
        self.follow("docs/batches.md")

    def test_links_between_the_pages_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))
