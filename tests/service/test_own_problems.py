"""A served contest whose task is the organizer's own file."""

import json
import os
import shutil
import subprocess
from unittest import mock

from contest import ContestTest, python_with_torch
from served import ROOT


def problem(factor):
    return (
        f"import torch\nclass Model(torch.nn.Module):\n    def forward(self, x): return x * {factor}\n"
        "def get_init_inputs(): return []\ndef get_inputs(): return [torch.rand(1000)]\n"
    )


TRIPLES = "import torch\nclass ModelNew(torch.nn.Module):\n    def forward(self, x): return x * 3\n"


class OwnProblems(ContestTest):
    def test_a_problem_sets_own_starter_is_offered(self):
        (self.folder / "contest.yaml").write_text(f"python: {python_with_torch()}\noperators: [1_add_scaled]\n")
        exercise = ROOT / "tests/problems/sets/leet/easy/1_add_scaled"
        served = self.serve("--backend", "cpu", "--operators", str(exercise))
        (operator,) = served.call("/api/v1/operators").json
        self.assertEqual(operator["starters"], [operator["name"] + ".py"])
        starter = served.call(f"/api/v1/operators/{operator['name']}/starters/{operator['name']}.py")
        self.assertIn("pass  # your turn", starter.text)

    def test_a_solution_is_judged_on_its_definition(self):
        (self.folder / "contest.yaml").write_text(
            f"python: {python_with_torch()}\noperators: {{scaled_rows: {{cases: {{workload: 1}}}}}}\n"
        )
        problem = ROOT / "tests/problems/sets/sol/scaled_rows"
        token, served = self.team("a"), self.serve("--backend", "cpu", "--operators", str(problem))
        solution = {
            "definition": "scaled_rows",
            "spec": {"languages": ["pytorch"], "entry_point": "a.py::run", "destination_passing_style": False},
            "sources": [{"path": "a.py", "content": "def run(x, w, s): y = x * w + s; return y, y.sum(1)"}],
        }
        sent = served.send(token, "solution.json", json.dumps(solution)).json["id"]
        self.assertEqual(served.result(token, sent)["verdict"], "accepted")
        misspelt = served.send(token, "solution.json", json.dumps(solution | {"definition": "rows"}))
        self.refused(misspelt, 400, "'definition' 'rows'")

    def test_a_corrected_problem_is_judged_anew_and_a_backup_restores_it_elsewhere(self):
        environment = mock.patch.dict(os.environ, OPJUDGE_PYTHON=python_with_torch())
        environment.start()
        self.addCleanup(environment.stop)
        top = self.folder
        self.folder = top / "first machine"
        (self.folder / "problems").mkdir(parents=True)
        (self.folder / "problems/scale.py").write_text(problem(2))
        (self.folder / "contest.yaml").write_text("name: Cup\nbackends: [cpu]\noperators: [scale]\n")
        token, served = self.team("a"), self.serve("--operators", "problems")
        sent = served.send(token, "scale.py", TRIPLES).json["id"]
        self.assertEqual(served.result(token, sent)["verdict"], "wrong_answer")
        (self.folder / "problems/scale.py").write_text(problem(3))
        self.assertEqual(served.result(token, sent)["verdict"], "accepted")

        self.output("backup", "results", "../cup.tar.gz")
        served.stop()
        shutil.rmtree(self.folder)
        self.folder = top / "second machine"
        self.folder.mkdir()
        subprocess.run(["tar", "-xf", "../cup.tar.gz"], cwd=self.folder, check=True)
        served = self.serve()
        test = served.send(token, "scale.py", TRIPLES, ranked="false").json["id"]
        self.assertEqual([served.result(token, one)["verdict"] for one in (sent, test)], ["accepted"] * 2)
        served.stop()
        first = min(self.folder.glob("results/history/*/a/scale/*.yaml"))
        replayed = self.opjudge("replay", first)
        self.assertIn("wrong_answer", replayed.stdout, replayed.stderr)
