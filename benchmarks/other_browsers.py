"""Plays a little of each game on the page in Firefox or WebKitGTK, against a host on loopback.

Usage: xvfb-run -a python benchmarks/other_browsers.py firefox|webkit FOLDER_FOR_SCREENSHOTS [WIDTHxHEIGHT]
It needs geckodriver or WebKitWebDriver on the PATH. For a phone's size, WebKit also needs GDK_DPI_SCALE=2, which
zooms the page, and a screen to match: xvfb-run -a -s "-screen 0 1400x1400x24".
"""

import base64
import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from crowd import hosting
from websockets.sync.client import connect

PATIENCE_S = 90
KEY_GAP_MS, ENTER = 1500, "\ue007"
_FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "webgl.force-enabled": True}
DRIVERS = {
    "firefox": ("geckodriver", {"webSocketUrl": True, "moz:firefoxOptions": {"prefs": _FIREFOX_PREFERENCES}}),
    "webkit": ("WebKitWebDriver", {}),
}
_NOTING_ERRORS = """document.body.dataset.errors = "";
for (const type of ["error", "unhandledrejection"])
    addEventListener(type, (event) => (document.body.dataset.errors += event.message ?? event.reason));"""
_SIZE = "return [innerWidth, innerHeight]"
_ARMED_BUTTON = """const buttons = (document.querySelector("dialog[open]") ?? document)
    .querySelectorAll("button:enabled");
return [...buttons].find((each) => each.offsetWidth && !each.hasAttribute("aria-disabled") &&
    (each.getAttribute("aria-label") ?? each.textContent).startsWith(arguments[0]))"""


def until(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if result := condition():
                return result
        time.sleep(0.2)
    raise TimeoutError("the page never got there")


class Browser:
    """As much of WebDriver as is needed here."""

    def __init__(self, port: int, wishes: dict[str, object]) -> None:
        self._port, self._session, self._zoom = port, "", 1
        session = until(lambda: self.ask("session", capabilities={"alwaysMatch": wishes}))
        self._session = f"/session/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]
        self._bidi_url = session["capabilities"].get("webSocketUrl")

    def ask(self, path: str, method: str = "POST", **body: object) -> Any:
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)) as driver:
            driver.request(
                method, f"{self._session}/{path}".rstrip("/"), json.dumps(body) if method == "POST" else None
            )
            answer = driver.getresponse()
            value = json.load(answer)["value"]
        if answer.status != 200:
            raise (LookupError if "element" in value["error"] else RuntimeError)(value)
        return value

    def run(self, script: str, *arguments: str) -> Any:
        return self.ask("execute/sync", script=script, args=arguments)

    def resize(self, width: int, height: int) -> None:
        """The page, not the window around it. Neither browser's window can be as narrow as a phone."""
        if self._bidi_url:
            wish = {"context": self.ask("window", "GET"), "viewport": {"width": width, "height": height}}
            with connect(self._bidi_url, proxy=None) as bidi:
                bidi.send(json.dumps({"id": 1, "method": "browsingContext.setViewport", "params": wish}))
                bidi.recv(PATIENCE_S)
        else:
            window, (wide, high) = self.ask("window/rect", "GET"), self.run(_SIZE)
            self._zoom = zoom = round(window["width"] / wide)
            self.ask("window/rect", width=zoom * width, height=window["height"] + zoom * (height - high))
        until(lambda: self.run(_SIZE) == [width, height])

    def reads(self, text: str) -> bool:
        return text in self.run("return document.body.innerText")

    def try_to_press(self, text: str) -> bool:
        """The button that begins with this text, if one is ready."""
        with suppress(LookupError):  # it has gone meanwhile
            if found := self.run(_ARMED_BUTTON, text):
                if self._zoom == 1:
                    self.ask(f"element/{next(iter(found.values()))}/click")
                else:  # the driver's clicks miss on a zoomed page
                    time.sleep(KEY_GAP_MS / 1000)  # the page takes no Enter just after the game has moved on
                    self.ask(f"element/{next(iter(found.values()))}/value", text=ENTER)
                return True
        return False

    def press(self, text: str) -> None:
        until(lambda: self.try_to_press(text))

    def type(self, keys: str) -> None:
        for key in keys:
            strokes = [{"type": f"key{way}", "value": key} for way in ("Down", "Up")]
            strokes.append({"type": "pause", "duration": KEY_GAP_MS})
            self.ask("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def photograph(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.ask("screenshot", "GET")))

    def start(self, link: str) -> None:
        self.ask("url", url=link)
        self.run(_NOTING_ERRORS)
        until(lambda: self.run("const name = document.querySelector('input'); return name && (name.value = 'Ana')"))
        self.press("Sit down")
        self.press("Start the game")


@contextmanager
def browsing(name: str) -> Iterator[Browser]:
    program, wishes = DRIVERS[name]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([program, "--host=127.0.0.1", f"--port={port}"], stdout=subprocess.DEVNULL) as driver:
        try:
            browser = Browser(port, wishes)
            try:
                yield browser
            finally:
                browser.ask("", "DELETE")
        finally:
            driver.terminate()


def stack_a_die_and_replay_a_collapse(browser: Browser) -> None:
    def throw_until_one_fits() -> bool:
        browser.try_to_press("Throw")
        return browser.try_to_press("Stack the")

    until(throw_until_one_fits)
    browser.press("Let go")
    until(lambda: browser.reads("Ana stacks"))
    browser.press("Push")
    browser.type(f"9{ENTER}")
    browser.press("Watch again")
    until(lambda: browser.reads("Save as a page"))


def place_a_brick_by_keys_and_xray_it(browser: Browser) -> None:
    browser.press("Deal")
    until(lambda: browser.reads("Finished!"))
    browser.type(f"n{ENTER}")
    browser.press("Place")
    until(lambda: "mm high" in browser.run("return document.body.textContent"))  # a phone hides that line
    browser.press("X-ray")
    until(lambda: browser.reads("It stands"))


def set_up_a_building(browser: Browser) -> None:
    browser.press("Buildings…")
    browser.press("")  # the first
    browser.press("X-ray")
    until(lambda: browser.reads("It stands"))


GAMES = {
    "dice --bots 1": stack_a_die_and_replay_a_collapse,
    "bricks --bots 1": place_a_brick_by_keys_and_xray_it,
    "sandbox": set_up_a_building,
}


def main(name: str, folder: str, size: str = "") -> None:
    with browsing(name) as browser:
        if size:
            browser.resize(*map(int, size.split("x")))
        for arguments, play in GAMES.items():
            with hosting(*arguments.split()) as (link, _):
                try:
                    browser.start(link)
                    play(browser)
                finally:
                    browser.photograph(Path(folder, f"{name}{size}-{arguments.split()[0]}.png"))
                assert not (errors := browser.run("return document.body.dataset.errors")), errors
                print(f"{name} {browser.version} can {play.__name__.replace('_', ' ')}")


if __name__ == "__main__":
    main(*sys.argv[1:])
