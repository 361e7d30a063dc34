"""The contestant's page, in Chromium. With $SCREENSHOTS, pictures of it are saved in that folder."""

import os
import shutil
import unittest
from pathlib import Path

from browser import Browser
from contest import ContestTest, honest_sum, in_hours


@unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
class Page(ContestTest):
    def setUp(self):
        super().setUp()
        self.browser = Browser(self.folder)
        self.addCleanup(self.browser.close)

    def sees(self, words):
        self.soon(lambda: self.browser.errors or words in self.browser.text())
        self.assertEqual(self.browser.errors, [])

    def test_a_contestant_signs_in_pastes_uploads_and_reads_the_board(self):
        self.rules(f"deadline: {in_hours(5)}")
        team = "<img src=x onerror=document.title=1>"
        token, served = self.team(team), self.serve()
        browser, sees = self.browser, self.sees
        browser.call("Page.navigate", url=served.url)
        sees("reduce_sum")
        for typed, due in (("wrong", "token is unknown"), (token, f"Signed in as {team}")):
            browser.type("#token", typed)
            browser.press_enter("#token")
            sees(due)
        browser.type("#source", "#error <b>pasted</b>")
        browser.press_enter("#send")
        sees("What the compiler printed")
        self.assertIn("<b>pasted</b>", browser.value("document.querySelector('#reason').textContent"))
        self.assertEqual(browser.value("document.activeElement.id"), "chosen-title")

        starter = self.folder / "reduce_sum.cpp"
        starter.write_text(served.call(browser.value("document.querySelector('a[download]').pathname")).text)
        field = browser.call("Runtime.evaluate", expression="document.querySelector('#files')")["result"]
        browser.call("DOM.setFileInputFiles", files=[str(starter)], objectId=field["objectId"])
        browser.value("document.querySelector('#source').value = ''")
        browser.press_enter("#send")
        sees("times as fast as the reference")
        browser.press_enter("#show-files")
        sees("ReduceSumAlgorithm")
        browser.press_enter("summary")
        for width in (1200, 360):
            browser.resize(width)
            self.assertLessEqual(browser.value("document.documentElement.scrollWidth"), width)
            if "SCREENSHOTS" in os.environ:
                browser.screenshot(Path(os.environ["SCREENSHOTS"]) / f"contest-{width}.png")

        browser.call("Page.reload")
        sees("compile error")
        self.soon(lambda: browser.value("document.querySelector('.own a').textContent") == team)
        self.assertEqual((browser.value("document.title"), browser.value("document.images.length")), ("Cup", 0))
        browser.press_enter(".own a")
        sees("What the words mean")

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
        browser.press_enter("#submissions button.link")
        sees("Its earlier verdict was accepted")
        browser.call("Page.navigate", url=served.url + "/board")
        sees("the cases, rules or method changed")
        self.assertNotIn("No entry was accepted", browser.text())
