"""The examples in service/deploy/, with the real nginx and systemd-analyze."""

import contextlib
import http.client
import os
import shutil
import socket
import ssl
import subprocess
import unittest

from contest import ContestTest, broken
from served import OPJUDGE, ROOT

NGINX = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")


class Deployment(ContestTest):
    @unittest.skipUnless(NGINX and shutil.which("openssl"), "nginx or openssl is not installed")
    def test_submit_over_tls_through_nginx(self):
        token, served = self.team("a"), self.serve()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out fullchain.pem -subj /CN=test"
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*certify.split(), *names], cwd=self.folder, check=True, capture_output=True)
        site = (ROOT / "service/deploy/nginx.conf").read_text().replace("listen 443", f"listen 127.0.0.1:{port}")
        site = site.replace("/etc/ssl/contest", str(self.folder)).replace("http://127.0.0.1:8080", served.url)
        paths = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        settings = self.folder / "nginx.conf"
        top = "daemon off; master_process off; pid nginx.pid; events {}"
        settings.write_text(f"{top}\nhttp {{ access_log off; {paths}\n{site}}}\n")
        nginx = subprocess.Popen([NGINX, "-p", self.folder, "-c", settings, "-e", "stderr"])
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.kill)
        self.soon(lambda: nginx.poll() is not None or (self.folder / "nginx.pid").exists())

        (self.folder / "reduce_sum.cpp").write_text(broken(1) + "// padding\n" * 200_000)
        submit = ["submit", "reduce_sum.cpp", "--token", token, "--server", f"https://127.0.0.1:{port}"]
        self.assertIn("certificate", self.opjudge(*submit).stderr)
        done = self.opjudge(*submit, SSL_CERT_FILE="fullchain.pem")
        self.assertEqual((done.returncode, "compile_error" in done.stdout), (1, True), done.stderr)
        trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        for path in ("/metrics", "/metrics/", "//metrics", "/%6detrics/"):
            with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", port, context=trust)) as connection:
                connection.request("GET", path)
                self.assertEqual(connection.getresponse().status, 404, path)

    @unittest.skipUnless(shutil.which("systemd-analyze"), "systemd is not installed")
    def test_the_unit_is_valid(self):
        unit = self.folder / "opjudge.service"
        unit.write_text(
            (ROOT / "service/deploy/opjudge.service").read_text().replace("/usr/bin/opjudge", str(OPJUDGE))
        )
        done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
