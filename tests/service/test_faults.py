"""Nothing that got its 202 is lost or judged twice, and bad requests are refused quickly."""

import contextlib
import http.client
import io
import random
import re
import resource
import signal
import socket
import tarfile
import time
import zipfile
from pathlib import Path

from contest import ContestTest, broken, honest_sum
from served import FORM_TYPE, SUBMISSIONS, form


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files:
            archive.writestr(name, text)
    return data.getvalue()


def tar_with_link(kind):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        item = tarfile.TarInfo("reduce_sum.cpp")
        item.type, item.linkname = kind, "../contest.yaml"
        archive.addfile(item)
    return data.getvalue()


def descendants(process):
    children = []
    with contextlib.suppress(OSError):  # it has just ended
        for file in Path(f"/proc/{process}/task").glob("*/children"):
            children += map(int, file.read_text().split())
    return children + [grandchild for child in children for grandchild in descendants(child)]


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Faults(ContestTest):
    def test_kills_lose_nothing_and_judge_nothing_twice(self):
        tokens, served = [self.team("a"), self.team("b")], self.serve()
        sent, chance = {}, random.Random(1)
        for number in range(16):
            token = tokens[number % 2]
            sent[self.send(token, broken(number) if number else honest_sum())] = token
            time.sleep(chance.random() * 0.4)
            served.stop()
            served.start()
        self.assertEqual(served.stop(signal.SIGTERM), 0)
        served.start()
        verdicts = [served.result(token, submission)["verdict"] for submission, token in sent.items()]
        self.assertEqual(verdicts, ["accepted"] + ["compile_error"] * 15)
        self.assertEqual(self.judgings(), dict.fromkeys(sent, 1))

    def test_what_cannot_be_stored_is_refused_and_what_cannot_be_recorded_waits(self):
        token, served = self.team("a"), self.serve()
        self.judged(token, broken(0))
        history = self.folder / "results/history"
        history.rename(self.folder / "history")
        history.touch()
        waiting = self.send(token, broken(1))
        self.soon(lambda: "is queued again" in served.log())
        limits = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
        self.refused(served.send(token, "reduce_sum.cpp", broken(2)), 503, "Try again")
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, limits)
        history.unlink()
        (self.folder / "history").rename(history)
        self.assertEqual(served.result(token, waiting)["verdict"], "compile_error")
        self.assertEqual(list(self.judgings().values()), [1, 1])

    def test_a_submission_reaches_neither_the_port_nor_the_database(self):
        token, served = self.team("a"), self.serve()
        database = self.folder / "results/service/service.db"
        attempt = f"""sockaddr_in to{{AF_INET, htons({served.port}), {{htonl(INADDR_LOOPBACK)}}}};
            if (n == 999 && (open("{database}", O_RDONLY) >= 0 ||
                connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0)) return;"""
        source = "#include <arpa/inet.h>\n#include <fcntl.h>\n" + honest_sum(attempt)
        self.assertEqual(self.judged(token, source)["verdict"], "accepted")
        included = self.judged(token, f'#include "{database}"\n')
        self.assertEqual(included["verdict"], "compile_error")
        self.assertNotIn("SQLite", included["compile_log"])

    def test_a_submission_learns_nothing_of_the_results_folder(self):
        token, served = self.team("a"), self.serve()
        if "hidden folder" not in self.judged(self.team("rival"), honest_sum())["entry"]["confinement"]:
            self.skipTest("this machine has no mount namespaces")
        rival = next(self.folder.glob("results/entries/*/rival/*.yaml"))
        results = self.folder / "results"
        sees = " || ".join(f'stat("{path}", &about) == 0' for path in (rival, rival.parent, results / "service"))
        changed = f'(stat("{results}", &about) == 0 && about.st_ino == {results.stat().st_ino})'
        source = "#include <sys/stat.h>\n" + honest_sum(f"struct stat about; if ({sees} || {changed}) return;")
        source = f'#if __has_include("{rival}")\n#error the compiler sees it\n#endif\n{source}'
        self.assertEqual(self.judged(token, source, ranked="false")["verdict"], "accepted", served.log())

    def test_nothing_of_a_killed_service_goes_on_with_a_rejudging(self):
        token, boss, served = self.team("a"), self.team("boss", "--organizer"), self.serve()
        self.judged(token, honest_sum("if (n == 999) usleep(100000);"))
        served.call("/api/v1/organizer/rejudge?team=a", boss, b"")
        self.soon(lambda: "running" in served.call("/api/v1/organizer", boss).text)
        children = descendants(served.process.pid)
        served.stop()
        self.assertTrue(children)
        self.soon(lambda: not any(map(is_alive, children)))
        self.assertEqual(list(self.judgings().values()), [1])
        served.start()
        self.soon(lambda: list(self.judgings().values()) == [2])

    def test_an_upload_that_is_costly_to_read_takes_little_memory_and_is_read_after_admission(self):
        self.rules("languages: [cpp, python]\nextensions: {a: 2099-01-01T00:00Z}\ndeadline: 2020-01-01T00:00Z")
        token, late, served = self.team("a"), self.team("late"), self.serve()
        named = [(f"d{number}/a.txt", "") for number in range(499)]
        for text, others in (("import a" + ".a" * 8000, []), ('"a.txt"\n' * 1500, named)):
            self.assertEqual(served.call(SUBMISSIONS, token, form([("reduce_sum.py", text), *others])).status, 202)
        self.refused(served.send(late, "unreadable.zip", "PK\3\4"), 403, "closed")
        status = Path(f"/proc/{served.process.pid}/status").read_text()
        self.assertLess(int(re.search(r"VmHWM:\s*(\d+)", status)[1]), 100_000)

    def test_bad_uploads(self):
        self.rules("limits: {source_size: 100Ki}")
        token, served = self.team("a"), self.serve()
        main = ("reduce_sum.cpp", "")
        for body, status, words in (
            (form([]), 400, "No file"),
            (form([main])[:-30], 400, "cut short"),
            (form([main], ranked="perhaps"), 400, "true or false"),
            (form([main], operator="dot"), 400, "no operator 'dot'"),
            (form([("reduce_sun.cpp", "")]), 400, "reduce_sum.cpp"),
            (form([("reduce_sum.cu", "")]), 400, "judged on cpu"),
            (form([main, ("../a.h", "")]), 400, "leads out"),
            (form([main, ("reduce_sum.cpp/a.h", "")]), 400, "another file or folder"),
            (form([("a.zip", zipped([main, ("/a.h", "")]))]), 400, "leads out"),
            (form([("a.zip", zipped([main])[:20])]), 400, "cannot be read"),
            (form([("a.tar", tar_with_link(tarfile.SYMTYPE))]), 400, "link"),
            (form([("a.tar", tar_with_link(tarfile.LNKTYPE))]), 400, "link"),
            (form([("a.zip", zipped([("reduce_sum.cpp", " " * 50_000_000)]))]), 413, "unpacks to more"),
            (form([("a.zip", zipped([main, *((f"{i}.h", "") for i in range(600))]))]), 413, "500 files"),
            (form([("reduce_sum.cpp", " " * 200_000)]), 413, "at most 100"),
            (form([("reduce_sum.cpp", " " * 20_000_000)]), 413, "at most 100"),
            (iter([b" " * 100_000] * 50), 413, "at most 100"),
        ):
            with self.subTest(words):
                self.refused(served.call(SUBMISSIONS, token, body), status, words)
        self.assertEqual(served.call(SUBMISSIONS, token).json, [])

    def test_mutated_requests_are_never_a_failure(self):
        token, served, chance = self.team("a"), self.serve(), random.Random(1)
        files = [("d/reduce_sum.cpp", '#include "a.h"'), ("d/a.h", "")]
        # Each is read since it may be a retry of this one, and no other is judged.
        self.assertEqual(served.call(SUBMISSIONS, token, form(files)).status, 202)
        self.rules("deadline: 2020-01-01T00:00Z")
        seeds = [form(files, operator="reduce_sum", ranked="no"), form([("a.zip", zipped(files))])]
        for _ in range(1500):
            body = bytearray(chance.choice(seeds))
            for _ in range(chance.randint(1, 3)):
                place = chance.randrange(len(body))
                put = chance.choice([b"", chance.randbytes(1), *map(str.encode, '/\\";=.\r\n\0')])
                body[place : place + chance.randint(0, 3)] = put
            self.assertIn(served.call(SUBMISSIONS, token, bytes(body)).status, (400, 403, 413), body)
        for path in ("/%", "/%00", "//", f"{SUBMISSIONS}/%ff", f"{SUBMISSIONS}?limit=x", "/user/submissions/1e99"):
            self.assertLess(served.call(path, token).status, 500, path)

    def test_stalled_connections_hold_nobody_up_and_are_closed(self):
        token, served = self.team("a"), self.serve()
        post = f"POST {SUBMISSIONS} HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Type: {FORM_TYPE}\r\n"
        stalled = []
        for start in [""] * 950 + ["GET / HT", f"{post}Content-Length: 99\r\n\r\n--"]:
            stalled.append(socket.create_connection(("127.0.0.1", served.port), timeout=120))
            self.addCleanup(stalled[-1].close)
            stalled[-1].sendall(start.encode())
        self.assertEqual(served.call("/healthz").status, 200)
        self.assertEqual(served.call("/healthz", headers={"X-Long": "x" * 100_000}).status, 400)
        for connection in stalled[-3:]:
            try:
                (response := http.client.HTTPResponse(connection)).begin()
                self.assertEqual(response.status, 400)
            except ConnectionError:
                self.assertEqual(connection.recv(1), b"")
