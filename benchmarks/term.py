"""A term through the service. Every exported grade is held against one that is computed here, from the verdicts."""

import csv
import json
import math
import random
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

from driver import OPJUDGE, ROOT, scratch_folder
from served import Served

PAIRS = 60
SIZE, SECRET_SIZE = 1_000_000, 70_001
ASSIGNMENTS = ("reduce_sum", "dot")
SLOWEST, FASTEST = 0.01, 1.0  # the speed-ups that earn 60 and 100
PAUSES_US = (0, 1500, 5000, 60_000)
FITTED, WRONG = "fitted", "wrong"


@dataclass
class Upload:
    operator: str
    team: str
    students: list[int]
    kind: int | str
    id: str
    is_late: bool


def source_of(operator: str, kind: int | str) -> str:
    """The starter, which is made slower, wrong, or wrong only in the final."""
    first = f"if (n == {SIZE}) usleep({kind});"
    if kind in (FITTED, WRONG):
        first = f"if (n == {SECRET_SIZE if kind == FITTED else SIZE}) return;"
    starter = (ROOT / f"operators/{operator}/starters/{operator}.cpp").read_text()
    body = starter.index("{", starter.index("  void ")) + 1
    return f"#include <unistd.h>\n{starter[:body]} {first}{starter[body:]}"


class Term:
    def __init__(self) -> None:
        self.folder = scratch_folder()
        self.teams = {f"Pair {pair}": [2 * pair, 2 * pair + 1] for pair in range(PAIRS)}
        self.uploads: list[Upload] = []
        self.set_first_deadline(datetime.now(timezone.utc) + timedelta(days=1))
        self.tokens = {row["team"]: row["token"] for row in json.loads(self.import_roster())}
        self.served = Served(self.folder)

    def opjudge(self, *arguments: str, folder: Path | None = None) -> str:
        command = [str(OPJUDGE), *arguments, "--format=json"]
        return subprocess.check_output(command, cwd=folder or self.folder, text=True, stderr=subprocess.DEVNULL)

    def set_first_deadline(self, deadline: datetime) -> None:
        common = {
            "cases": {"n": SIZE},
            "datasets": "uniform",
            "grade": {"accepted": 40, "speedup": {SLOWEST: 60, FASTEST: 100}},
        }
        late = {"until": (deadline + timedelta(days=3)).isoformat(), "per_day": "10%"}
        first = common | {"deadline": deadline.isoformat(), "late": late}
        rules = {"name": "Term", "backends": ["cpu"], "operators": {"reduce_sum": first, "dot": common}}
        (self.folder / "contest.yaml").write_text(json.dumps(rules))

    def import_roster(self) -> str:
        rows = [f"Student {one},{one},{team}\n" for team, students in self.teams.items() for one in students]
        (self.folder / "roster.csv").write_text("Name,SIS User ID,Group name\n" + "".join(rows))
        return self.opjudge("team", "import", "results", "roster.csv")

    def send(self, team: str, operator: str, kind: int | str, is_late: bool = False) -> None:
        answer = self.served.send(self.tokens[team], f"{operator}.cpp", source_of(operator, kind))
        self.uploads.append(Upload(operator, team, self.teams[team], kind, answer.json["id"], is_late))

    def rush(self, operator: str, teams: list[str], kinds: list[int | str]) -> None:
        chosen = random.Random(operator).choices(kinds, k=len(teams))
        with ThreadPoolExecutor(len(teams)) as pool:
            list(pool.map(self.send, teams, [operator] * len(teams), chosen))

    def expected_grades(self) -> dict[tuple[int, str], float]:
        results = [self.served.result(self.tokens[one.team], one.id) for one in self.uploads]
        first_speedups: dict[tuple[str, int | str], float] = {}
        in_order = sorted(
            zip(self.uploads, results, strict=True), key=lambda one: str(one[1]["entry"]["provenance"]["judged_at"])
        )
        for upload, result in in_order:
            first_speedups.setdefault((upload.operator, upload.kind), result["speedup"])
        grades = {(student, operator): 0.0 for student in range(2 * PAIRS) for operator in ASSIGNMENTS}
        for upload in self.uploads:
            if upload.kind in (FITTED, WRONG):
                continue
            share = math.log(first_speedups[upload.operator, upload.kind] / SLOWEST) / math.log(FASTEST / SLOWEST)
            grade = (40 if share < 0 else 60 + 40 * min(share, 1)) * (0.9 if upload.is_late else 1)
            for student in upload.students:
                grades[student, upload.operator] = max(grades[student, upload.operator], grade)
        return grades

    def count_wrong_grades(self, folder: Path, expected: dict[tuple[int, str], float]) -> int:
        self.opjudge("export", "results", "--grades", "grades.csv", "--per-person", folder=folder)
        rows = csv.DictReader((folder / "grades.csv").read_text("utf-8-sig").splitlines())
        exported = {
            (int(row["SIS User ID"]), name): float(row[f"{name} grade"]) for row in rows for name in ASSIGNMENTS
        }
        return sum(abs(exported[key] - grade) > 0.011 for key, grade in expected.items())


def term() -> None:
    began = time.monotonic()
    course = Term()
    try:
        names = list(course.teams)
        course.rush("reduce_sum", names[:-2], [*PAUSES_US, FITTED, WRONG])  # the last pair hands in nothing
        course.set_first_deadline(datetime.now(timezone.utc) + timedelta(seconds=1))
        time.sleep(2)
        course.send(names[-2], "reduce_sum", 0, is_late=True)
        for one, other in zip(names[0:20:2], names[1:20:2], strict=True):
            (stays, leaves), (other_stays, other_leaves) = course.teams[one], course.teams[other]
            course.teams[one], course.teams[other] = [stays, other_leaves], [other_stays, leaves]
        course.import_roster()
        course.rush("dot", names, [*PAUSES_US, WRONG])
        expected = course.expected_grades()
    finally:
        course.served.stop()
    (course.folder / "secret.yaml").write_text(f"operators: {{reduce_sum: {{cases: {{n: {SECRET_SIZE}}}}}}}")
    course.opjudge("final", "results", "--all", "--final-contest", "secret.yaml")
    print(f"{course.count_wrong_grades(course.folder, expected)} of {len(expected)} grades are wrong", flush=True)

    restored = scratch_folder()
    course.opjudge("backup", "results", str(restored / "term.tar.gz"))
    shutil.rmtree(course.folder)
    subprocess.run(["tar", "-xf", "term.tar.gz"], cwd=restored, check=True)
    print(f"{course.count_wrong_grades(restored, expected)} are wrong after a restore")
    print(f"{len(course.uploads)} uploads and {len(set(expected.values()))} different grades")
    print(f"in {time.monotonic() - began:.0f} s")
