"""The machine's own Chromium and Firefox, with their background networking off."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import time

import websocket
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")

_CHROMIUM_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
_FIREFOX_SERVICES = (
    "app.update.enabled app.normandy.enabled toolkit.telemetry.enabled toolkit.telemetry.unified "
    "datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled "
    "network.captive-portal-service.enabled network.connectivity-service.enabled extensions.update.enabled "
    "media.gmp-manager.updateEnabled browser.safebrowsing.update.enabled dom.push.connection.enabled "
    "browser.newtabpage.enabled browser.topsites.contile.enabled extensions.getAddons.cache.enabled"
)
_FIREFOX_PREFERENCES = dict.fromkeys(_FIREFOX_SERVICES.split(), False) | {
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.startup.page": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_PATIENCE_SECONDS = 30


@contextlib.contextmanager
def chromium():
    # The sandbox cannot start as root.
    options = {"chromium_sandbox": os.geteuid() != 0, "args": _CHROMIUM_FLAGS.split()}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, **options)


@contextlib.contextmanager
def firefox(profile):
    """Playwright needs a Firefox of its own, so the machine's is driven through WebDriver BiDi, with no driver."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    # The second lets a release build take the address above for its remote settings.
    environment = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            socket = websocket.create_connection(f"{address}/session", _PATIENCE_SECONDS, suppress_origin=True)
            with contextlib.closing(socket):
                yield FirefoxTab(socket)
        finally:
            process.terminate()


class FirefoxTab:
    def __init__(self, socket):
        self.errors = []
        self._socket, self._numbers = socket, itertools.count()
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def command(self, name, **parameters):
        return self._send(name, context=self._context, **parameters)

    def goto(self, url):
        self.command("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, expression):
        where = {"target": {"context": self._context}, "awaitPromise": False}
        reply = self._send("script.evaluate", expression=f"JSON.stringify({expression})", **where)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"].get("value", "null"))

    def wait_for(self, selector, text=""):
        """Until an element that matches is shown, with `text` in it."""
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter((node) => node.checkVisibility())"
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not any(text in each for each in self.evaluate(f"{shown}.map((node) => node.textContent)")):
            assert time.monotonic() < deadline, f"no {selector} with {text!r}; errors: {self.errors}"
            time.sleep(0.05)

    def click(self, selector):
        self.wait_for(selector)
        node = f"document.querySelector({json.dumps(selector)})"
        box = self.evaluate(f"({node}.scrollIntoView({{block: 'center'}}), {node}.getClientRects()[0])")
        move = {
            "type": "pointerMove",
            "x": round(box["x"] + box["width"] / 2),
            "y": round(box["y"] + box["height"] / 2),
        }
        self._act("pointer", [move, *({"type": each, "button": 0} for each in ("pointerDown", "pointerUp"))])

    def type(self, text):
        keys = text.replace("\n", "\ue007")  # WebDriver's Enter
        self._act("key", [{"type": each, "value": key} for key in keys for each in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        self.command("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]
