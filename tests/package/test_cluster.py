"""Cluster on a real Ray cluster, and the examples of the guide to batches."""

import contextlib
import re
import tempfile
import time
import unittest
from pathlib import Path

import opjudge
from local_cluster import PROGRAM, add_node, local_cluster, ray
from opjudge.ray import Cluster
from opjudge.ray_actors import NodeJudge, on_node

GUIDE = Path(__file__).resolve().parents[2] / "docs/batches.md"


def node_of(result):
    return result.log.split()[0]


class OnACluster(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cluster, cls.nodes = cls.enterClassContext(local_cluster(2))

    def wait_for_free_gpus(self, count):
        deadline = time.monotonic() + 60
        while (free := ray.available_resources().get("GPU", 0)) != count and time.monotonic() < deadline:
            time.sleep(0.1)
        self.assertEqual(free, count)

    def test_1_requests_go_where_their_problem_is_and_outlive_a_node(self):
        with Cluster(program=PROGRAM) as judges:
            self.wait_for_free_gpus(0)
            results = [judges.run(problem_source=problem, source="") for problem in "abababab"]
            self.assertEqual([len({node_of(one) for one in results[start::2]}) for start in (0, 1)], [1, 1])
            self.assertEqual({one.log for one in results}, {"node0 0,1", "node1 0,1"})

            requests = [{"id": number, "problem_source": "a", "source": f"slow {number}"} for number in range(60)]
            pending = [judges.submit(request) for request in requests]
            self.assertEqual(len({node_of(one.result()) for one in pending[:20]}), 2)
            self.cluster.remove_node(self.nodes[0], allow_graceful=False)
            answers = [(one.result(120).id, one.result().reason) for one in pending]
            self.assertEqual(answers, [(request["id"], request["source"]) for request in requests])

            add_node(self.cluster, "joined", num_gpus=2)
            deadline = time.monotonic() + 60
            while "joined" not in {node_of(one) for one in judges.map(requests[:10])}:
                self.assertLess(time.monotonic(), deadline)

            in_a_task = ray.remote(lambda shared: shared.run(source="from a task").reason)
            self.assertEqual(ray.get(in_a_task.remote(judges)), "from a task")
            self.assertEqual(judges.submit({"file": "/no/such/file.py"}).result().verdict, "error")
        self.wait_for_free_gpus(4)

    def test_2_with_no_node_that_can_judge_it_raises(self):
        self.assertRaisesRegex(opjudge.JudgeError, "no node .* was not found", Cluster, program="no-such-program")
        self.wait_for_free_gpus(4)

    def test_3_the_guides_examples_run(self):
        names = {}
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        for example in re.findall(r"^```python\n(.*?)^```", GUIDE.read_text(), re.MULTILINE | re.DOTALL):
            exec(example, names)
        self.assertEqual([result.verdict for result in names["results"]], ["accepted", "wrong_answer"])
        self.assertEqual((names["summary"]["pass@1"], names["summary"]["pass@2"]), (0.5, 1))
        self.assertGreater(names["reward"], 0.3)
        self.assertGreater(names["looked_at"].profile["time_us"], 0)
        self.assertEqual([result.verdict for result in names["from_cluster"]], ["accepted", "wrong_answer"])

    def test_4_actors_start_beside_nodes_whose_death_ray_has_not_noticed(self):
        for node in list(self.cluster.worker_nodes):
            self.cluster.remove_node(node, allow_graceful=False)
        here = on_node(ray.get_runtime_context().get_node_id())
        judges = [ray.remote(NodeJudge).options(**here).remote() for _ in range(8)]
        started = [judge.start.remote({"program": PROGRAM}) for judge in judges]
        self.assertEqual(ray.get(started), [None] * 8)


if __name__ == "__main__":
    unittest.main()
