"""A folder that release 0.1.0 served, and was killed in with uploads queued, opens whole."""

import contextlib
import json
import sqlite3
import subprocess

from contest import ContestTest
from served import OPJUDGE, ROOT, SUBMISSIONS

RELEASE = ROOT / "tests/releases/0.1.0-served"
ANSWERS = json.loads((RELEASE / "answers.json").read_text())  # what that release's routes said
TOKENS = ANSWERS["tokens"]
# Of the uploads that it had not judged, by number. It skipped the first while its operator had left the contest.
DUE = {8: "compile_error", 9: "accepted", 10: "compile_error", 11: "accepted", 12: "compile_error"}


class Upgrade(ContestTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["tar", "-xf", RELEASE / "contest.tar.gz"], cwd=self.folder, check=True)

    def check_that_it_is_whole(self):
        served, boss = self.serve(), TOKENS["boss"]
        uploads = ANSWERS["submissions"]
        self.assertEqual([one["id"] for one in served.call(SUBMISSIONS, boss).json], [one["id"] for one in uploads])
        for earlier in uploads:
            now = served.result(boss, earlier["id"])
            for key in ("team", "operator", "file", "submitted_at", "ranked"):
                self.assertEqual(now[key], earlier[key])
            self.assertEqual(now["verdict"], DUE.get(earlier["number"]) or earlier["verdict"])
            self.assertEqual(served.call(f"{SUBMISSIONS}/{earlier['id']}/files", boss).json, earlier["files"])
            if not earlier["ranked"] and earlier["state"] == "done":
                self.assertEqual((now["entry"]["seed"], now["reason"]), (earlier["seed"], earlier["reason"]))
        for team, token in TOKENS.items():
            answer = served.call("/api/v1/team", token)
            due = (401, None) if team == "gone" else (200, team)
            self.assertEqual((answer.status, answer.json.get("team")), due)
        self.assertFalse(served.call("/api/v1/contest").json["frozen"])
        self.assertEqual(set(self.judgings()), {one["id"] for one in uploads if one["ranked"]})
        kept = "".join(file.read_text() for file in self.folder.glob("results/history/*/*/*/*.yaml"))
        for earlier in uploads:
            if earlier["ranked"] and earlier.get("seed"):
                self.assertIn(earlier["seed"], kept)

    def test_a_served_folder_of_the_last_release_opens_whole(self):
        waiting = self.opjudge("export", "results", "--grades", "grades.csv")
        self.assertEqual((waiting.returncode, (self.folder / "grades.csv").exists()), (3, False), waiting.stderr)
        self.check_that_it_is_whole()
        self.soon(lambda: self.opjudge("export", "results", "--grades", "grades.csv").returncode == 0)
        self.assertIn("@", (self.folder / "grades.csv").read_text())

    def test_a_migration_that_is_killed_half_way_is_done_again(self):
        def recorded():
            return len(list(self.folder.glob("results/**/submitted/*/*/*.yaml")))

        # The lock keeps it from reaching its end, however late the kill comes.
        with contextlib.closing(sqlite3.connect(self.folder / "results/service/service.db")) as database:
            database.execute("BEGIN IMMEDIATE")
            before = recorded()
            with subprocess.Popen([OPJUDGE, "history", "results"], cwd=self.folder) as migrating:
                while recorded() == before and migrating.poll() is None:
                    pass
                migrating.kill()
            self.assertGreater(recorded(), before)
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (1,))
        self.check_that_it_is_whole()
        with contextlib.closing(sqlite3.connect(self.folder / "results/service/service.db")) as database:
            self.assertEqual(database.execute("PRAGMA journal_mode").fetchone(), ("delete",))
