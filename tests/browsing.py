"""A guest at a real browser, with a finger on a phone or a mouse at a laptop."""

import time
from collections import defaultdict
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from turmbau.base.system import find_chromium

PHONE, SIDEWAYS, LAPTOP = (360, 640), (640, 360), (1280, 720)
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card
]
_NOTING_PRESSES = """for (const type of ["pointerdown", "click"]) addEventListener(type, (event) => {
    window.presses = { ...(type === "click" && window.presses), [type]: event };
    const stop = event.stopImmediatePropagation.bind(event);
    event.stopImmediatePropagation = () => stop((event.refused = true));
}, true);"""
_WAS_REFUSED = "Object.values(window.presses ?? {}).some((event) => event.refused)"
_IS_ARMED = """async () => (await import('./arming.js')).tableIsArmed() &&
    ![...(document.querySelector('dialog[open]') ?? document).querySelectorAll('[aria-disabled]')]
        .some((button) => button.offsetWidth)"""
# A browser without a graphics card spends most of a test on pixels that nobody looks at.
_SPARING_PIXELS = """
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...given) {
        const isTheTable = this.canvas.height === this.canvas.clientHeight; // and not a card's picture
        if (window.draws || !isTheTable) draw.apply(this, given);
    };
}"""


@contextmanager
def chromium():
    assert find_chromium(), "Chromium is missing; `make test` installs it"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
        yield browser
        browser.close()


class Browsing:
    """With `draws=False`, the table stays blank but for a `photograph`. `prepare` gets the page before it loads."""

    def __init__(self, browser, link, size=PHONE, locale="en-GB", scale=1, draws=True, prepare=None, joins=True):
        self.draws = draws
        self.touch, self.errors, self.requests = size != LAPTOP, [], []
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=self.touch,
            is_mobile=self.touch,
            locale=locale,
            device_scale_factor=scale,
        )
        self.context.set_default_timeout(90_000)
        self.context.add_init_script(_NOTING_PRESSES + ("" if draws else _SPARING_PIXELS))
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda told: told.type == "error" and self.errors.append(told.text))
        page.on("request", lambda request: self.requests.append(request.url))
        self._devtools = self.context.new_cdp_session(page)
        if prepare:
            prepare(page)
        page.goto(link)
        if joins:
            self.until(lambda: self.section("lobby"))

    def leave(self):
        self.context.close()

    def until(self, condition, seconds=90):
        deadline, pause_ms = time.monotonic() + seconds, 20
        while not (result := condition()):
            assert time.monotonic() < deadline, f"the page never got there: {self.reads} {self.errors}"
            self.page.wait_for_timeout(pause_ms)
            pause_ms = min(1.3 * pause_ms, 200)  # each look costs the browser some milliseconds
        return result

    def section(self, name):
        """One that has not come yet is empty, and has None under any key."""
        section = self.page.evaluate("async name => (await import('./state.js')).state[name]", name) or {}
        return defaultdict(lambda: None, section) if isinstance(section, dict) else section

    def pose(self, id):
        return self.page.evaluate("async id => (await import('./state.js')).poses.get(id)", id)

    @property
    def camera(self):
        return self.page.evaluate("async () => (await import('./table/table.js')).camera")

    @property
    def reads(self):
        return self.page.inner_text("body")

    def sees(self, text):
        self.until(lambda: text in self.reads)

    def button(self, text):
        self.page.locator("dialog .waiting").wait_for(state="detached")
        within = "dialog[open]" if self.page.locator("dialog[open]").count() else "body"
        return self.page.locator(within).get_by_role("button", name=text, exact=True).first

    def press(self, text):
        self.hit(self.button(text))

    def hit(self, button):
        """Once it is armed; and again if it has changed just then, and so has refused."""
        while True:
            button.tap() if self.touch else button.click()
            if not self.page.evaluate(_WAS_REFUSED):
                return

    def armed(self):
        """Until the table, the keys and all the buttons take a press."""
        self.until(lambda: self.page.evaluate(_IS_ARMED))

    def key(self, *keys):
        for key in keys:
            if key in ("Enter", "Space"):
                self.armed()
            self.page.keyboard.press(key)

    def reach_by_keys(self, text):
        """With Tab, and then Enter."""
        button = self.button(text)
        self.until(lambda: button.evaluate("each => each.matches(':focus-visible')") or self.key("Tab"))
        self.key("Enter")

    def choose(self, field, value):
        self.page.select_option(f"select[name={field}]", value)
        self.page.locator(f"select[name={field}] option[value='{value}'][selected]").wait_for(state="attached")

    def sit(self, name):
        self.page.fill("input:visible", name)
        self.page.press("input:visible", "Enter")
        self.until(lambda: self.section("you")["key"])
        return self

    def pixel(self, point_mm):
        """Once the camera has come to rest."""
        find = "async point => (await import('./table/table.js')).pixelOf(point)"
        frames = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        at = None
        while at != (at := self.page.evaluate(find, list(point_mm[:3]))):
            self.page.evaluate(frames)
        box = self.page.locator("#canvas").bounding_box()
        return box["x"] + at[0], box["y"] + at[1]

    def tap(self, point_mm):
        pixel = self.pixel(point_mm)
        self.until(lambda: self.page.evaluate("async () => (await import('./arming.js')).tableIsArmed()"))
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*pixel)

    def fingers(self, kind, *pixels):
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(pixels)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def drag(self, start, end, lift=True):
        path = [tuple(a + share * (b - a) for a, b in zip(start, end, strict=True)) for share in (0.3, 0.7, 1)]
        mouse = self.page.mouse
        self.fingers("Start", start) if self.touch else (mouse.move(*start), mouse.down())
        for pixel in path:
            self.fingers("Move", pixel) if self.touch else mouse.move(*pixel)
        if lift:
            self.fingers("End") if self.touch else mouse.up()

    def take(self, brick):
        self.until(lambda: brick in self.section("building")["bricks"])
        self.tap(self.pose(brick))
        self.until(lambda: self.section("hand")["held"] == brick)

    def place(self, point_mm):
        self.tap(point_mm)
        if self.touch:
            self.press("Setzen" if self.section("you")["language"] == "de" else "Place")
        self.until(lambda: not self.section("hand"))

    def photograph(self, path):
        if not self.draws:
            self.page.evaluate("async () => (window.draws = true) && (await import('./table/table.js')).drawSoon()")
        self.page.wait_for_timeout(400)
        self.page.screenshot(path=path)
        self.page.evaluate("window.draws = false")


def card_texts(page):
    return page.page.locator(".card b").all_inner_texts()


def fits_its_screen(page):
    """The page does not scroll, and every button of the game's foot is in sight and large enough for a finger."""
    size = page.page.viewport_size
    scrolls = "() => document.documentElement.scrollWidth > innerWidth"
    boxes = [each.bounding_box() for each in page.page.locator("#moves button:visible").all()]
    return not page.page.evaluate(scrolls) and all(
        box["x"] + box["width"] <= size["width"] and box["y"] + box["height"] <= size["height"] and box["height"] >= 36
        for box in boxes
    )
