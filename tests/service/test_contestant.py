"""What a contestant does: with `submit` and `status`, with plain HTTP, and as popcorn-cli does."""

import io
import json
import tarfile
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from contest import ContestTest, broken, honest_sum, python_with_torch
from served import SUBMISSIONS, form


class Contestant(ContestTest):
    def test_submit_needs_no_compiler_and_prints_what_run_does(self):
        token, served = self.team("a <b>$(x)"), self.serve()
        (self.folder / "mine/utils").mkdir(parents=True)
        (self.folder / "mine/utils/all.h").write_text(honest_sum())
        (self.folder / "mine/notes.h").write_text("private")
        (self.folder / "mine/reduce_sum.cpp").write_text('#include "utils/all.h"\n')
        (self.folder / "try.cpp").write_text(broken(1))

        def client(*arguments):
            return self.opjudge(*arguments, PATH="/nowhere", OPJUDGE_SERVER=served.url, OPJUDGE_TOKEN=token)

        done = client("submit", "mine/reduce_sum.cpp", "--format", "json")
        self.assertEqual(done.returncode, 0, done.stderr)
        entry = json.loads(done.stdout)
        self.assertLessEqual(self.output("run", "mine/reduce_sum.cpp").keys(), entry.keys())
        self.assertEqual((entry["team"], entry["verdict"]), ("a <b>$(x)", "accepted"))
        self.assertGreater(entry["speedup"], 0)
        files = served.call(f"{SUBMISSIONS}/{entry['id']}/files", token).json
        self.assertEqual(sorted(files), ["reduce_sum.cpp", "utils/all.h"])

        tried = client("submit", "try.cpp", "--operator", "reduce_sum", "--test")
        self.assertEqual(tried.returncode, 1)
        self.assertIn("try.cpp:1", tried.stdout)
        self.assertEqual(self.judgings(), {entry["id"]: 1})
        self.assertRegex(client("status").stdout, "accepted.*\n.*test +compile_error")
        self.assertIn("accepted", client("status", entry["id"]).stdout)
        self.assertEqual(client("submit", "try.cpp").returncode, 2)
        self.assertEqual(client("status", "--token", "wrong").returncode, 2)
        served.stop()
        self.assertEqual(client("status").returncode, 3)

    def test_archives_give_the_same_submission_as_their_files(self):
        token, served = self.team("a"), self.serve()
        files = [
            ("top/REDUCE_SUM.CPP", '#include "é/a.h"\n'),
            ("top/é/a.h", broken(2)),
            ("__MACOSX/top/dot.cpp", ""),
        ]
        zipped, tarred = io.BytesIO(), io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as zip_file, tarfile.open(fileobj=tarred, mode="w:gz") as tar_file:
            for name, text in files:
                zip_file.writestr(name, text)
                item = tarfile.TarInfo("./" + name)
                item.size = len(text.encode())
                tar_file.addfile(item, io.BytesIO(text.encode()))
        first = served.call(SUBMISSIONS, token, iter([form(files)])).json["id"]  # in chunks
        self.assertEqual(served.send(token, "all.zip", zipped.getvalue()).json["id"], first)
        self.assertEqual(served.send(token, "all.tar.gz", tarred.getvalue()).json["id"], first)
        self.assertIn("number 2", served.result(token, first)["compile_log"])

    def test_popcorn_routes(self):
        own, other, served = {"X-Popcorn-Cli-Id": self.team("a")}, self.team("b"), self.serve()
        (board,) = served.call("/leaderboards").json
        self.assertEqual((board["name"], type(board["task"])), ("reduce_sum", dict))
        self.assertEqual(served.call("/gpus/reduce_sum").json, ["cpu"])
        for mode, source, status in (("leaderboard", honest_sum(), "succeeded"), ("test", broken(3), "failed")):
            sent = served.call(f"/submission/reduce_sum/cpu/{mode}", "", form([("submission.cpp", source)]), own)
            path = f"/user/submissions/{sent.json['details']['id']:d}"
            self.soon(lambda path=path: served.call(path, headers=own).json["done"])
            done = served.call(path, headers=own).json
            self.assertEqual((done["code"], done["job"]["status"], done["runs"][0]["mode"]), (source, status, mode))
            self.assertEqual(served.call(path, other).status, 404)
        tested, ranked = served.call("/user/submissions?leaderboard=reduce_sum&limit=5", headers=own).json
        self.assertIn("compile_error", tested["job"]["error"])
        self.assertLess(ranked["runs"][0]["score"], 0.1)

        upload = form([("submission.cpp", honest_sum())])
        profiled = served.call("/reduce_sum/cpu/profile", "", upload, own).json["results"]
        self.assertGreater(profiled["profile"]["kernels"][0]["time_us"], 0)
        self.assertTrue(any("ret" in line for line in profiled["assembly"]), profiled)
        sent = served.call("/submission/reduce_sum/cpu/benchmark", "", upload, own)
        path = f"/user/submissions/{sent.json['details']['id']:d}"
        scores = {run["mode"]: run["score"] for run in served.call(path, headers=own).json["runs"]}
        self.assertGreater(scores["benchmark"], 0)

        path = f"/user/submissions/{ranked['id']}"
        with self.assertRaisesRegex(HTTPError, "404"):
            urlopen(Request(served.url + path, headers={"X-Popcorn-Cli-Id": other}, method="DELETE"))
        with urlopen(Request(served.url + path, headers=own, method="DELETE")) as answer:
            self.assertEqual(json.load(answer)["status"], "ok")
        self.refused(served.call(path, headers=own), 404, "was deleted")
        self.assertNotIn(ranked["id"], [one["id"] for one in served.call("/user/submissions", headers=own).json])
        self.assertNotIn('"a"', served.call("/api/v1/leaderboard").text)
        self.assertIn("deleted by its team", self.opjudge("history", "results").stdout)

        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("helper.cpp", broken(4))
            archive.writestr("submission.cpp", broken(5))
        failed = served.call("/reduce_sum/cpu/profile", "", form([("all.zip", zipped.getvalue())]), own)
        self.refused(failed, 400, "number 5")

    def test_popcorn_knows_a_problem_by_its_competitions_name_and_score(self):
        python = python_with_torch()
        competition = Path(__file__).parent.parent / "problems/cup/sums.yaml"
        (self.folder / "contest.yaml").write_text(f"backends: [cpu]\npython: {python}\noperators: [halves_py]\n")
        own, served = {"X-Popcorn-Cli-Id": self.team("a")}, self.serve("--operators", str(competition))
        self.assertEqual([board["name"] for board in served.call("/leaderboards").json], ["halves"])
        self.assertEqual(served.call("/gpus/halves_py").json, served.call("/gpus/halves").json)
        source = "from reference import ref_kernel\ndef custom_kernel(data): return ref_kernel(data)\n"
        served.call("/submission/halves/cpu/leaderboard", "", form([("submission.py", source)]), own)
        self.soon(lambda: served.call("/user/submissions/1", headers=own).json["done"])
        (listed,) = served.call("/user/submissions?leaderboard=halves", headers=own).json
        self.assertEqual((listed["leaderboard_name"], listed["job"]["error"]), ("halves", None))
        (board,) = served.call("/api/v1/leaderboard").json["boards"]
        (row,) = (row for row in board["ranking"] if row["team"] == "a")
        self.assertAlmostEqual(listed["runs"][0]["score"] / row["seconds"], 1, places=3)
