"""What an organizer sets and sees: tokens, times, quotas, the freeze, rejudging and grades."""

import csv
import json

from contest import ContestTest, broken, honest_sum, in_hours
from served import SUBMISSIONS


class Organizer(ContestTest):
    def test_tokens_are_hashed_and_revocable_and_show_only_the_own_team(self):
        a, b, boss, served = self.team("a"), self.team("b"), self.team("boss", "--organizer"), self.serve()
        own = self.judged(a, broken(1))["id"]
        for path in (own, f"{own}/files"):
            statuses = [served.call(f"{SUBMISSIONS}/{path}", token).status for token in (a, b, boss, "")]
            self.assertEqual(statuses, [200, 404, 200, 401])
        self.assertEqual(served.call(f"{SUBMISSIONS}?team=a", b).json, [])
        self.assertEqual([served.call("/api/v1/organizer", token).status for token in (a, boss)], [403, 200])
        self.assertNotIn("number 1", served.call("/board").text + served.call("/api/v1/leaderboard").text)
        for file in self.folder.rglob("*"):
            self.assertFalse(file.is_file() and a.encode() in file.read_bytes(), file)
        self.assertEqual(self.opjudge("team", "add", "results", "A").returncode, 2)
        self.output("team", "revoke", "results", "A")
        self.refused(served.call(SUBMISSIONS, a), 401, "revoked")
        self.assertEqual(len(served.call(SUBMISSIONS, self.team("a")).json), 1)
        self.assertIn("another opjudge", self.opjudge("serve", "results", "--listen", "0").stderr)

    def test_times_and_quotas_follow_the_file_and_a_broken_one_is_refused(self):
        self.rules(f"opens: {in_hours(1)}")
        a, b, served = self.team("a"), self.team("B"), self.serve()

        def answer(token, number):
            return served.send(token, "reduce_sum.cpp", broken(number))

        self.refused(answer(a, 1), 403, "not open yet")
        for path in ("/api/v1/operators", "/api/v1/operators/reduce_sum/starters/reduce_sum.cpp", "/leaderboards"):
            self.refused(served.call(path, a), 403, "not open yet")
        for path in ("/", "/board", "/api/v1/leaderboard", "/api/v1/contest"):
            self.assertNotIn("reduce_sum", served.call(path).text)
        self.rules(f"deadline: {in_hours(-1)}\nextensions: {{b: '{in_hours(1)}'}}\nquota: {{per_day: 2}}")
        self.refused(answer(a, 1), 403, "closed")
        self.assertEqual(self.send(b, broken(1)), self.send(b, broken(1)))
        self.send(b, broken(2))
        self.refused(answer(b, 3), 429, "24 hours")
        self.assertAlmostEqual(int(answer(b, 3).headers["Retry-After"]), 86400, delta=600)
        self.rules("deadline: 2099-01-01T00:00")
        self.refused(answer(a, 1), 403, "closed")
        self.assertRegex(served.log(), "contest.yaml:3: .* no time zone")
        self.assertIn("\nopjudge_contest_file_refused 1\n", served.call("/metrics").text)
        self.rules("quota: {queued: 1}")
        self.send(a, honest_sum("if (n == 999) sleep(1);"))
        self.refused(answer(a, 1), 429, "1 queued")

    def test_a_file_that_was_skipped_has_no_grade_and_a_wrong_one_has_zero(self):
        rules = "operators: {reduce_sum: {cases: {n: 999}, grade: {accepted: 40}}}"
        files = {"contest.yaml": rules, "tree/a/reduce_sum.maca": "x", "tree/b/reduce_sum.cpp": broken(1)}
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.output("score", "tree", "--out", "graded")
        for flags in ([], ["--per-person"]):
            self.output("export", "graded", "--grades", "grades.csv", *flags)
            rows = csv.DictReader((self.folder / "grades.csv").read_text("utf-8-sig").splitlines())
            self.assertEqual({row["team"]: row["reduce_sum grade"] for row in rows}, {"a": "", "b": "0.0"})
        (self.folder / "roster.csv").write_text("team\na\nbeta\n")
        self.output("team", "import", "graded", "roster.csv")
        self.assertRegex(self.opjudge("export", "graded", "--grades", "grades.csv").stderr, r"in no roster.*: b\.")

    def test_a_team_sees_no_grade_for_a_file_that_was_skipped(self):
        rules = "operators: {reduce_sum: {cases: {n: 999}, grade: {accepted: 40}}}"
        (self.folder / "contest.yaml").write_text(rules)
        (self.folder / "tree/alpha").mkdir(parents=True)
        (self.folder / "tree/alpha/reduce_sum.maca").write_text("x")
        self.opjudge("score", "tree", "--out", "results")
        token, served = self.team("alpha"), self.serve()
        self.assertIsNone(served.call("/api/v1/grades", token).json[0]["grade"])
        status = self.opjudge("status", "--server", served.url, "--token", token)
        self.assertRegex(status.stdout, r"reduce_sum +- +40 +a file was skipped")

    def test_assignments_are_withheld_and_graded_for_gradescope(self):
        times = f"deadline: {in_hours(-25)}, late: {{until: {in_hours(9)}, per_day: 10%}}"
        keys = times + ", languages: [cpp], grade: {accepted: 50}"
        operators = (
            f"  reduce_sum: {{datasets: uniform, cases: {{n: 999}}, {keys}}}\n  dot: {{opens: {in_hours(1)}}}\n"
        )
        (self.folder / "contest.yaml").write_text(f"backends: [cpu]\nboard: teams\noperators:\n{operators}")
        token, served = self.team("alpha"), self.serve()
        self.assertEqual([served.call("/board", one).status for one in ("", token)], [401, 200])
        (listed,) = served.call("/api/v1/operators").json
        self.assertEqual((listed["starters"], listed["late"]["per_day"]), (["reduce_sum.cpp"], 0.1))
        self.refused(served.call("/api/v1/operators/dot/starters/dot.cpp"), 403, "dot is not open yet")
        self.refused(served.send(token, "dot.cpp", "early"), 403, "dot is not open yet")

        (self.folder / "reduce_sum.cpp").write_text(honest_sum())
        sent = self.opjudge(
            "submit", "reduce_sum.cpp", "--format=gradescope", "--server", served.url, "--token", token
        )
        self.assertEqual(json.loads(sent.stdout)["score"], 40, sent.stderr)
        self.assertEqual(served.call("/api/v1/team", token).json["grades"][0]["note"], "2 days late: 20% off")
        alone = self.opjudge("run", "reduce_sum.cpp", "--contest", "contest.yaml", "--format=gradescope")
        self.assertEqual(json.loads(alone.stdout)["score"], 50, alone.stderr)
        self.assertEqual([json.loads(one.stdout)["tests"][0]["max_score"] for one in (sent, alone)], [50, 50])

    def test_freeze_rejudge_final_and_grades(self):
        (self.folder / "roster.csv").write_text("Spring\n\nTeam;ID\nearly;1\n=late;2\nidle;3\nearly;4\n")
        early, late, _ = (row["token"] for row in self.output("team", "import", "results", "roster.csv"))
        boss, served = self.team("boss", "--organizer"), self.serve()
        first = self.judged(early, honest_sum("if (n == 999) usleep(20000);"))
        self.rules(f"freeze: {in_hours(0)}")
        self.assertEqual(self.judged(late, honest_sum())["verdict"], "accepted")
        (self.folder / "secret.yaml").write_text("operators: {reduce_sum: {cases: {n: 77713}}}")
        self.output("final", "results", "--top", "1", "--final-contest", "secret.yaml")
        public = ("/", "/board", "/metrics", "/api/v1/leaderboard", "/api/v1/operators", "/leaderboards")
        for path in public:
            self.assertNotIn("=late", served.call(path, early).text)
        self.output("board", "results", "--public", "--out", "site")
        for file in (self.folder / "site").iterdir():
            self.assertIn("early", file.read_text())
            self.assertNotIn("=late", file.read_text(), file.name)
        self.assertIn("=late", served.call("/api/v1/leaderboard", boss).text)
        self.assertEqual(served.call("/api/v1/organizer/unfreeze", early, b"").status, 403)
        self.assertEqual(served.call("/api/v1/organizer/unfreeze", boss, b"").status, 200)
        self.assertIn("=late", served.call("/board").text)
        for path in public:
            self.assertNotRegex(served.call(path).text, r"[^.\d]77713\D")

        self.output("export", "results", "--grades", "grades.csv")
        rows = list(csv.DictReader((self.folder / "grades.csv").read_text("utf-8-sig").splitlines()))
        due = [("early", "2", "1; 4"), ("'=late", "1", "2"), ("idle", "", "3")]
        self.assertEqual([(row["team"], row["rank"], row["ID"]) for row in rows], due)
        self.assertEqual(float(rows[2]["points"]), 0)

        self.rules("limits: {call_time: 10ms}")
        self.assertEqual(served.call("/api/v1/organizer/rejudge?team=early", boss, b"").status, 202)
        self.soon(lambda: not served.call("/api/v1/organizer", boss).json["rejudging"])
        self.assertEqual(served.result(early, first["id"])["verdict"], "time_limit")

    def test_close_entries_are_measured_again_once_nothing_waits(self):
        tokens, served = [self.team("a"), self.team("b")], self.serve()
        for token in tokens:
            self.judged(token, honest_sum("if (n == 999) usleep(3000);"))
        self.soon(lambda: '"rounds"' in served.call("/api/v1/leaderboard").text)
        self.assertEqual(list(self.judgings().values()), [1, 1])
