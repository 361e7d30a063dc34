"""The package `opjudge`, on a stand-in that answers with each request's source."""

import asyncio
import contextlib
import itertools
import multiprocessing
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

import opjudge

STAND_IN = """
import json, os, sys, time
print("Welcome to this host")
for number, line in enumerate(sys.stdin, 1):
    request = json.loads(line)
    source = request["source"]
    if source == "die" or (source.startswith("/") and not os.path.exists(source) and open(source, "w")):
        sys.exit("its last words")
    time.sleep(0.3 if source == "slow" else 0)
    reply = {"verdict": "accepted", "reason": source, "speedup": 1, "cached": False, "log": str(os.getpid())}
    refusal = {"id": None, "error": f"line {number}: unreadable"}
    reply.update(id=request["id"], entry={})
    print(json.dumps(refusal if source == "unreadable" else reply), flush=True)
"""
PROGRAM = [sys.executable, "-c", STAND_IN]


def ask(judge, source):
    result = judge.run(source=source)
    return result.reason, result.log


class JudgeTest(unittest.TestCase):
    def setUp(self):
        self.judge = opjudge.Judge(program=PROGRAM)
        self.addCleanup(self.judge.close)

    def test_threads_and_coroutines_get_their_own_results(self):
        sources = [str(number) * 20_000 for number in range(200)]
        with ThreadPoolExecutor(16) as pool:
            self.assertEqual(
                [one.reason for one in pool.map(lambda one: self.judge.run(source=one), sources)], sources
            )

        async def ask_all():
            return await asyncio.gather(*(self.judge.arun(source=one) for one in sources))

        self.assertEqual([one.reason for one in asyncio.run(ask_all())], sources)

    def test_a_callback_may_wait_for_another_result(self):
        results = queue.Queue()
        self.judge.submit({"source": "slow"}).add_done_callback(
            lambda _: results.put(self.judge.run(source="next"))
        )
        self.assertEqual(results.get(timeout=60).reason, "next")

    def test_after_a_fork_each_process_has_its_own_judge(self):
        pending = self.judge.submit({"source": "slow"})
        if (child := os.fork()) == 0:
            try:
                self.assertRaisesRegex(opjudge.JudgeError, "before a fork", pending.result)
                os._exit(self.judge.run(source="child").reason != "child")
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(pending.result().reason, "slow")

    def test_a_pools_workers_keep_one_judge_each_and_let_the_parents_end(self):
        own = self.judge.run(source="").log
        with multiprocessing.get_context("fork").Pool(2) as pool:
            answers = pool.starmap(ask, [(self.judge, str(number)) for number in range(20)], 1)
            self.judge.close()
        self.assertEqual([reason for reason, _ in answers], [str(number) for number in range(20)])
        self.assertIn(len({process for _, process in answers} - {own}), (1, 2))
        with pickle.loads(pickle.dumps(self.judge)) as copy:
            self.assertEqual(copy.run(source="copy").reason, "copy")

    def test_it_outlives_its_process(self):
        with tempfile.TemporaryDirectory() as folder:
            self.assertTrue(self.judge.run(source=f"{folder}/dies_once").accepted)
        self.assertRaisesRegex(opjudge.JudgeError, "status 1: its last words", self.judge.run, source="die")
        self.assertRaisesRegex(opjudge.JudgeError, "unreadable", self.judge.run, source="unreadable")
        self.assertEqual(self.judge.run(source="again").reason, "again")

    def test_ctrl_c_does_not_reach_the_judge(self):
        program = f"""
import opjudge, os, time
judge = opjudge.Judge(program={PROGRAM!r})
before = judge.run(source="").log
try:
    os.killpg(0, {int(signal.SIGINT)}); time.sleep(60)
except KeyboardInterrupt:
    print(judge.run(source="slow").log == before)
"""
        restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        printed = subprocess.check_output([sys.executable, "-c", restore + program], start_new_session=True)
        self.assertEqual(printed, b"True\n")

    def test_an_interrupt_anywhere_in_a_request_leaves_no_lock_held(self):
        def interrupt_at(step):
            steps = itertools.count()

            def trace(frame, event, argument):
                is_in_a_lock = frame.f_globals["__name__"] in ("threading", "concurrent.futures._base")
                if is_in_a_lock and event == "call" and next(steps) == step:
                    raise KeyboardInterrupt

            return trace

        for step in range(20):
            sys.settrace(interrupt_at(step))
            with contextlib.suppress(KeyboardInterrupt, RuntimeError):
                self.judge.run(source="")
            sys.settrace(None)
            self.assertEqual(self.judge.submit({"source": "later"}).result(20).reason, "later")

    def test_a_summary_is_the_mean_over_problems(self):
        def result(problem, speedup, verdict="wrong_answer"):
            return opjudge.Result("accepted" if speedup else verdict, "", speedup, entry={"operator": problem})

        results = [result("a", one) for one in (None, None, 0.5, 3)] + [result("b", None) for _ in range(3)]
        summary = opjudge.summarize([*results, result("b", None, "judge_error"), result("c", None, "skipped")])
        due = {
            "pass@1": 1 / 4,
            "pass@2": 5 / 12,
            "pass@3": 1 / 2,
            "fast_0": 1 / 4,
            "fast_1": 1 / 8,
            "best_fast_2": 1 / 2,
        }
        for key, value in due.items():
            self.assertAlmostEqual(summary[key], value, msg=key)
        self.assertNotIn("pass@4", summary)


if __name__ == "__main__":
    unittest.main()
