"""The service's pages, in Chromium. With $SCREENSHOTS, pictures of them are saved in that folder."""

import json
import os
import shlex
import shutil
import tarfile
import unittest
from pathlib import Path

from browser import Browser
from contest import ContestTest, broken, honest_sum, in_hours
from served import SUBMISSIONS

EDITOR = ".CodeMirror textarea, #source:not([style])"
EDITED_TEXT = "(document.querySelector('.CodeMirror')?.CodeMirror.getValue() ?? source.value)"


@unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
class Page(ContestTest):
    def setUp(self):
        super().setUp()
        self.browser = Browser(self.folder)
        self.addCleanup(self.browser.close)

    def sees(self, words):
        self.soon(lambda: self.browser.errors or words in self.browser.text())
        self.assertEqual(self.browser.errors, [])

    def visit(self, path=""):
        self.browser.call("Page.navigate", url=self.served.url + path)

    def sign_in(self, token, due="Signed in as"):
        self.soon(lambda: self.browser.property_of("#terms"))
        self.browser.type("#token", token)
        self.browser.press("Enter")
        self.sees(due)

    def fits_a_desk_and_a_phone(self, name):
        for width in (360, 1200):
            self.browser.resize(width)
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), width)
            if "SCREENSHOTS" in os.environ:
                self.browser.value("scrollTo(0, 0)")
                self.browser.screenshot(Path(os.environ["SCREENSHOTS"]) / f"{name}-{width}.png")

    def sent(self, token):
        return [(one["operator"], one["ranked"]) for one in self.served.call(SUBMISSIONS, token).json]

    def answer_instead(self, script):
        """In pages opened from now on, `script` may change the `answer` to a `path`, or return another."""
        source = f"""{{ const real = fetch; fetch = async (path, options) => {{
            const response = await real(path, options), answer = await response.json();
            {script}; return new Response(JSON.stringify(answer), response); }}; }}"""
        self.browser.call("Page.enable")
        self.browser.call("Page.addScriptToEvaluateOnNewDocument", source=source)

    def test_a_contestant_goes_from_the_starter_to_the_board_by_keyboard(self):
        self.rules(f"deadline: {in_hours(5)}\nquota: {{per_day: 4}}")
        team = "<img src=x onerror=document.title=1>"
        token, _ = self.team(team), self.serve()
        browser, sees = self.browser, self.sees
        self.visit()
        self.sign_in("wrong", "token is unknown")
        self.sign_in(token, f"Signed in as {team}")
        sees("4 of 4 submissions left")
        browser.press_enter("summary")
        for words in ("n=999 dataset=uniform", "def reduce(x: torch.Tensor"):
            sees(words)
        self.assertNotIn("`", browser.property_of("details"))

        browser.press_enter("#open-starter")
        self.soon(lambda: "ReduceSumAlgorithm" in browser.value(EDITED_TEXT))
        has_library = browser.value("typeof CodeMirror") == "function"
        self.assertEqual(has_library, "codemirror.net" in self.served.call("/").text)
        browser.press("Escape" if has_library else "Tab")
        self.assertEqual(browser.value("document.activeElement.id"), "send")
        browser.press("Enter")
        sees("This is the version that counts for reduce_sum.")
        self.assertEqual(browser.value("document.activeElement.id"), "chosen-title")
        browser.press_enter("#send")
        sees("You had sent the same files before")
        browser.type(EDITOR, "// again\n")
        browser.press_enter("#test")
        sees("This is a test, so it earns no points. Submit it")
        self.assertEqual(browser.value("document.querySelectorAll('#version-chart circle').length"), 2)

        browser.type(EDITOR, "#error <b>typed</b>\n")
        line = browser.value(EDITED_TEXT).splitlines().index("#error <b>typed</b>") + 1
        browser.double_click("#send")
        sees("what failed in it earns no points")
        self.assertIn("<b>typed</b>", browser.property_of(f"#file-0 li:nth-child({line}) .diagnostic"))
        if has_library:
            widgets = browser.property_of(".CodeMirror", f"CodeMirror.lineInfo({line - 1}).widgets.length")
            self.assertEqual(widgets, 1)
        self.assertEqual([ranked for _, ranked in self.sent(token)], [True, False, True])
        self.assertEqual(browser.property_of("#writing .refusal"), "")
        self.assertIn("compile error", browser.property_of("td:has(.stands)"))
        sees("1 of 4 submissions left")
        self.fits_a_desk_and_a_phone("contest")

        browser.value("document.body.replaceChildren(), location.reload()")
        sees("What the compiler printed")
        self.assertIn("<b>typed</b>", browser.value(EDITED_TEXT))
        self.assertEqual((browser.value("document.title"), browser.value("document.images.length")), ("Cup", 0))
        self.soon(lambda: browser.property_of("#to-board"))
        browser.press_enter("#to-board")
        sees("the host was busy")
        browser.resize(360)
        self.assertIn("compile_error", browser.property_of("#standings tr:not(.guest) .on-phone", "innerText"))
        self.fits_a_desk_and_a_phone("board")
        browser.press_enter("#standings tr:not(.guest) a")
        sees("It did not compile.")
        browser.press_enter(".whole-reason")
        sees("What the compiler printed")
        for part in ("team", "board", "device"):
            self.visit(f"/board#{part}=nothing")
            sees(f"has no {part} “nothing”")

    def test_nothing_left_over_changes_what_is_sent(self):
        operators = "operators: {reduce_sum: {cases: {n: 999}}, dot: {cases: {n: 999}}}"
        (self.folder / "contest.yaml").write_text(f"quota: {{per_day: 2}}\n{operators}")
        token, other, _ = self.team("a"), self.team("b"), self.serve("--backend", "cpu")
        browser, sees = self.browser, self.sees
        self.visit()
        self.sign_in(token)
        self.assertEqual(browser.value("[...extension.options].map(option => option.value)"), [".cpp", ".py"])
        browser.pick("#operator", "dot")
        browser.type(EDITOR, honest_sum())
        browser.press_enter("#send")
        sees("This text is for reduce_sum, and not for dot")
        browser.pick("#operator", "reduce_sum")
        browser.type(EDITOR, "import torch\n")
        browser.press_enter("#send")
        sees("This text is Python, but the language is set to C++")

        unnamed, named = self.folder / "mine.cpp", self.folder / "reduce_sum.cpp"
        unnamed.write_text(broken(1))
        named.write_text(broken(2))
        browser.choose_file("#files", unnamed)
        sees("Its name does not show the operator")
        browser.pick("#file-operator", "reduce_sum")
        browser.press_enter("#test-file")
        sees("compile error")
        browser.choose_file("#files", unnamed)
        self.assertEqual(browser.property_of("#file-operator", "value"), "")
        browser.pick("#file-operator", "dot")
        browser.choose_file("#files", named)
        self.assertEqual(browser.property_of("#send-file"), "Submit for reduce_sum")
        browser.value("files.files[0].size")
        named.write_text(honest_sum("init += 1000;"))
        os.utime(named, (1e9, 1e9))
        browser.press_enter("#send-file")
        sees("reduce_sum.cpp has changed since you chose it")
        browser.choose_file("#files", named)
        browser.double_click("#send-file")
        sees("To repeat only that case")
        self.assertEqual(self.sent(token), [("reduce_sum", False), ("reduce_sum", True)])
        command = browser.property_of("#repeat")
        self.assertIn("wrong_answer", self.opjudge(*shlex.split(command)[1:]).stdout)
        again = self.opjudge("submit", named, "--server", self.served.url, "--token", token)
        self.assertIn(f"to repeat only that case: {command}", again.stderr)
        browser.choose_file("#files", unnamed)
        browser.pick("#file-operator", "dot")
        browser.press_enter("#send-file")
        sees("is used up")
        self.assertNotRegex(browser.text(), r"\d\dT\d\d")

        (self.folder / "contest.yaml").write_text(f"disqualified: {{a: copied}}\n{operators}")
        first_tab = browser.session
        browser.open_tab()
        self.visit()
        sees("Your team is disqualified: copied")
        browser.press_enter("#sign-out")
        browser.session = first_tab
        sees("Sign in with the token")
        self.sign_in(other)
        browser.pick("#operator", "dot")
        self.assertEqual((browser.value(EDITED_TEXT), browser.value("files.files.length")), ("", 0))
        self.assertNotIn("ReduceSum", browser.value("JSON.stringify([sessionStorage, localStorage])"))
        self.assertNotIn("wrong answer", browser.text())

    def test_an_organizer_freezes_rejudges_and_downloads(self):
        early, late, boss = self.team("early"), self.team("late"), self.team("boss", "--organizer")
        browser, sees, served = self.browser, self.sees, self.serve()
        first = self.judged(early, broken(1))["id"]
        self.visit()
        self.sign_in(boss)
        browser.value("confirm = () => true")
        browser.press_enter("#freeze")
        sees("yours is not")
        second = self.judged(late, broken(2))["id"]
        self.assertNotIn('"late"', served.call("/api/v1/leaderboard").text)
        browser.pick("#rejudge-team", "early")
        browser.press_enter("#rejudge")
        sees("Asked to judge the submissions of early again")
        self.soon(lambda: not served.call("/api/v1/organizer", boss).json["rejudging"])
        self.assertEqual(self.judgings(), {first: 2, second: 1})
        third = self.send(early, honest_sum("static int once = sleep(3); (void)once;"))  # so that it is seen there
        self.soon(
            lambda: (
                "reduce_sum.cpp"
                in [row.get("file") for row in served.call("/api/v1/organizer", boss).json["queue"]]
            )
        )
        served.result(early, third)
        self.assertEqual(served.call("/api/v1/organizer", boss).json["rejudge_log"], "")

        for job, file in (("grades", "grades.csv"), ("backup", "backup.tar.gz")):
            self.assertEqual(served.call(f"/api/v1/organizer/{job}", early).status, 403)
            browser.press_enter(f"#get-{job}")
            sees(f"Your browser has {file}")
            self.soon((browser.downloads / file).exists)
        self.output("export", "results", "--grades", "grades.csv")
        self.assertEqual((browser.downloads / "grades.csv").read_bytes(), (self.folder / "grades.csv").read_bytes())
        with tarfile.open(browser.downloads / "backup.tar.gz") as backup:
            self.assertTrue(any("/late/" in name for name in backup.getnames()))
        self.fits_a_desk_and_a_phone("organizer")

        browser.press_enter("#to-board")
        sees("What the words mean")
        self.assertIn("late", browser.property_of("#standings"))
        self.visit()
        sees("Lift the freeze")
        browser.value("confirm = () => true")
        browser.press_enter("#freeze")
        sees("The freeze is lifted")
        self.assertIn('"late"', served.call("/api/v1/leaderboard").text)

    def test_a_student_sees_a_late_grade_and_a_failed_final(self):
        late = f"{{until: {in_hours(100)}, per_day: 10%}}"
        terms = f"deadline: {in_hours(-30)}, late: {late}, grade: {{accepted: 90}}"
        self.rules("board: teams", cases=f"{{n: 999}}, {terms}")
        token, served = self.team("a"), self.serve()
        browser, sees = self.browser, self.sees
        self.judged(token, honest_sum("if (n == 70001) return;"))
        self.visit()
        sees("Sign in to see the board")
        self.sign_in(token)
        sees("loses 10% for each day begun")
        browser.type(EDITOR, broken(1))
        browser.press_enter("#send")
        sees("Your grade for reduce_sum is 72 out of 90 (2 days late: 20% off). Your best version is")
        self.assertEqual(browser.property_of("#grades td:last-child"), "72 of 90")
        self.fits_a_desk_and_a_phone("late-grade")

        (self.folder / "secret.yaml").write_text("operators: {reduce_sum: {cases: {n: 70001}}}")
        self.output("final", "results", "--all", "--final-contest", "secret.yaml")
        browser.press_enter("#worth a")
        sees("accepted, but failed in the final: wrong answer")
        sees("Your grade for reduce_sum is 0 out of 90")
        self.fits_a_desk_and_a_phone("failed-final")
        status = self.opjudge("status", "--server", served.url, "--token", token).stdout
        self.assertIn("accepted; failed in the final: wrong_answer", status)
        self.assertRegex(status, r"reduce_sum +0 +90 ")

    def test_both_pages_stay_usable_with_250_assignments(self):
        token, served = self.team("a"), self.serve()
        browser, sees = self.browser, self.sees
        self.judged(token, honest_sum())
        self.answer_instead("""
            for (let i = 1; path.endsWith("/operators") && i < 250; ++i)
              answer.push({...answer[0], name: `task_${i}`, languages: ["python"]})""")
        self.visit()
        self.sign_in(token)
        self.assertLess(browser.value("document.documentElement.scrollHeight"), 2500)
        browser.type("#find-operator", "task_249")
        self.assertEqual(browser.value("document.querySelectorAll('details:not([hidden])').length"), 1)
        browser.pick("#operator", "task_249")
        self.assertEqual(browser.value("[...extension.options].map(option => option.value)"), [".py"])
        self.fits_a_desk_and_a_phone("many-operators")

        before, opening, rest = served.call("/board").text.partition('type="application/json">')
        data, closing, after = rest.partition("</script>")
        data = json.loads(data)
        for key in ("boards", "operators"):
            data[key] = [data[key][0] | {"operator": f"task_{number}"} for number in range(250)]
        (self.folder / "many.html").write_text(before + opening + json.dumps(data) + closing + after)
        browser.call("Page.navigate", url=(self.folder / "many.html").as_uri())
        sees("One of 250 boards")
        self.assertLess(browser.value("document.querySelectorAll('nav a, #standings th').length"), 10)
        self.fits_a_desk_and_a_phone("many-boards")
        browser.pick("#board", "task_249-f32")
        self.soon(lambda: browser.property_of("main h2") == "task_249 f32")
        browser.press_enter("#ranking tr:not(.guest) a")
        sees("Show all 250")
        self.assertLess(browser.value("document.querySelectorAll('section').length"), 20)

    def test_the_pages_say_what_waits_and_show_no_statement_before_the_opening(self):
        self.rules(f"opens: {in_hours(5)}")
        token, served = self.team("a"), self.serve()
        browser, sees = self.browser, self.sees
        browser.call("Page.navigate", url=served.url)
        sees("shown when the contest opens")
        self.rules()
        self.judged(token, honest_sum("if (n == 998) sleep(500);"))
        self.rules("limits: {call_time: 600s}", cases="{n: 998}")
        browser.type("#token", token)
        browser.press_enter("#token")
        for words in ("reduce_sum ", "One entry waits to be judged"):
            sees(words)
        browser.press_enter("#submissions a")
        sees("Its earlier verdict was accepted")
        browser.call("Page.navigate", url=served.url + "/board")
        sees("the cases, rules or method changed")
        self.assertNotIn("No entry was accepted", browser.text())
