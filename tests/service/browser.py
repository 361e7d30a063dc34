"""Drives a headless Chromium through the DevTools protocol, over a pair of pipes."""

import base64
import json
import os
import subprocess

FLAGS = [
    "--headless",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # as root, Chromium does not start without it
    "--disable-gpu",
    "--disable-background-networking",
    "--remote-debugging-pipe",
]
OVERTAKEN_BY_NAVIGATION = {
    "Inspected target navigated or closed",
    "Execution context was destroyed.",
    "Cannot find default execution context",
    "Cannot find context with specified id",
}


class Browser:
    def __init__(self, folder):
        theirs_in, self.commands = os.pipe()
        self.answers, theirs_out = os.pipe()

        def place_pipes():
            high = [os.dup2(pipe, 100 + index) for index, pipe in enumerate((theirs_in, theirs_out))]
            os.dup2(high[0], 3)
            os.dup2(high[1], 4)

        own = [f"--user-data-dir={folder}/profile", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *own], preexec_fn=place_pipes, close_fds=False, stderr=subprocess.DEVNULL
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread, self.count, self.session, self.errors = b"", 0, {}, []
        self.downloads = folder / "downloads"
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        self.open_tab()

    def open_tab(self):
        """Commands go to it from now on, until `session` is set to another tab's."""
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.close(self.commands)
        self.process.wait()
        os.close(self.answers)

    def call(self, method, **parameters):
        """A command that a navigation overtakes is given again, to the new page."""
        for _ in range(10):
            answer = self.exchange(method, parameters)
            if answer.get("error", {}).get("message") not in OVERTAKEN_BY_NAVIGATION:
                break
        assert "result" in answer, answer
        return answer["result"]

    def exchange(self, method, parameters):
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.answers, 1 << 20)
                assert more, "Chromium has ended"
                self.unread += more
            text, _, self.unread = self.unread.partition(b"\0")
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message)
            if message.get("id") == self.count:
                return message

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def text(self):
        return self.value("document.body?.innerText") or ""

    def type(self, selector, text):
        self.value(f"document.querySelector('{selector}').focus()")
        self.call("Input.insertText", text=text)

    def property_of(self, selector, name="textContent"):
        return self.value(f"document.querySelector('{selector}')?.{name}")

    def press(self, key):
        code, text = {"Enter": (13, "\r"), "Tab": (9, ""), "Escape": (27, ""), "ArrowDown": (40, "")}[key]
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text, windowsVirtualKeyCode=code)

    def press_enter(self, selector):
        self.value(f"document.querySelector('{selector}').focus()")
        self.press("Enter")

    def double_click(self, selector):
        self.property_of(selector, "scrollIntoView()")
        box = self.property_of(selector, "getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + 5, "y": box["y"] + 5, "button": "left"}
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, clickCount=count, **place)

    def pick(self, selector, value):
        self.value(f"document.querySelector('{selector}').value = {json.dumps(value)}")
        self.property_of(selector, "dispatchEvent(new Event('change'))")

    def choose_file(self, selector, path):
        field = self.call("Runtime.evaluate", expression=f"document.querySelector('{selector}')")["result"]
        self.call("DOM.setFileInputFiles", files=[str(path)], objectId=field["objectId"])

    def resize(self, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]))
