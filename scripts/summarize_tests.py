"""Counts the tests that passed, failed and were skipped, and says why. ctest itself counts a skip as a pass.

Usage: summarize_tests.py REPORT, where REPORT is what `ctest --output-junit` wrote.
"""

import re
import sys
from collections import Counter
from xml.etree import ElementTree

GPU_BACK_END_IN_NAME = re.compile(r"(^|/)(cuda|hip)(?![a-z])")


def reason_for_skipping(test: ElementTree.Element) -> str:
    """The message that GoogleTest prints on the line after `Skipped`."""
    message = re.search(r": Skipped\n(.+)", test.findtext("system-out", ""))
    return message[1] if message else "no reason was given"


def needs_a_gpu(test: ElementTree.Element) -> bool:
    return bool(GPU_BACK_END_IN_NAME.search(test.get("name", ""))) or "GPU" in reason_for_skipping(test)


def was_skipped(test: ElementTree.Element) -> bool:
    """ctest also writes `skipped` for a test that it could not start, which is a failure."""
    skip = test.find("skipped")
    return skip is not None and skip.get("message", "").startswith("SKIP_")


def summary(tests: list[ElementTree.Element]) -> str:
    passed = sum(test.get("status") == "run" for test in tests)
    skipped = [test for test in tests if was_skipped(test)]
    lines = [
        f"{passed} passed, {len(tests) - passed - len(skipped)} failed, {len(skipped)} skipped"
        f" ({sum(map(needs_a_gpu, skipped))} of them GPU tests)"
    ]
    reasons = Counter(map(reason_for_skipping, skipped))
    lines += [f"{count:5} skipped: {reason}" for reason, count in reasons.most_common()]
    return "\n".join(lines)


if __name__ == "__main__":
    print(summary(list(ElementTree.parse(sys.argv[1]).iter("testcase"))))
