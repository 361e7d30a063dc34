"""What a contestant does: with `submit` and `status`, with plain HTTP, and as popcorn-cli does."""

import io
import json
import tarfile
import zipfile

from contest import ContestTest, broken, honest_sum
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
