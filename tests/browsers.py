"""One small interface to a tab in either browser. Playwright cannot drive a stock Firefox."""

import tempfile
import time
from pathlib import Path

from support import pixels

_KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f"}
_KEYS |= {"Tab": "\ue004", "Control": "\ue009", "Shift": "\ue008"}
_KEYS |= {f"Arrow{way}": chr(0xE012 + n) for n, way in enumerate(("Left", "Up", "Right", "Down"))}


def wait_for(condition, what="a condition"):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, what
        time.sleep(0.03)


def _is_whole(download):
    return download.suffix != ".part" and download.stat().st_size


class Tab:
    def open(self, path, state=""):
        if self.js("location.href") != "about:blank":  # Or a new fragment would not reload it.
            self.go("about:blank")
        self.go(Path(path).absolute().as_uri() + state)
        self.settle()

    def settle(self):
        self.js("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def until(self, condition):
        wait_for(lambda: self.js(f"Boolean({condition})"), condition)

    def text(self, selector):
        return self.js(f"document.querySelector({selector!r}).textContent")

    def box(self, selector):
        return self.js(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def click(self, selector):
        self.js(f"document.querySelector({selector!r}).scrollIntoView({{block: 'nearest'}})")
        box = self.box(selector)
        self.drag(*[(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)] * 2)


class Chromium(Tab):
    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", self.errors.append)
        self.go, self.js, self.back, self.reload = (
            page.goto,
            page.evaluate,
            page.go_back,
            page.reload,
        )
        self.press, self.point, self.type = page.keyboard.press, page.mouse.move, page.keyboard.type

    def download(self, selector):
        with self.page.expect_download() as started:
            self.click(selector)
        started.value.save_as(path := Path("downloads", started.value.suggested_filename))
        return path

    def prefer(self, dark=False, calm=False):
        motion = "reduce" if calm else "no-preference"
        self.page.emulate_media(color_scheme="dark" if dark else "light", reduced_motion=motion)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def drag(self, start, end):
        self.point(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def picture(self):
        return pixels(self.page.screenshot())


class Firefox(Tab):
    def __init__(self, driver):
        self.driver, self.errors = driver, []
        self.go, self.back, self.reload = driver.navigate, driver.go_back, driver.refresh

    def js(self, expression):
        return self.driver.execute_script(f"return ({expression})", sandbox=None)

    def prefer(self, dark=False, calm=False):
        scheme = "layout.css.prefers-color-scheme.content-override"
        self.driver.set_prefs({scheme: int(not dark), "ui.prefersReducedMotion": int(calm)})

    def resize(self, width, height):
        across, down = self.js("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_rect(width=width + across, height=height + down)

    def press(self, key):
        keys = [_KEYS.get(each, each) for each in (key.split("+") if key[1:] else key)]
        steps = self.driver.actions.sequence("key", "keys")
        for each in keys:
            steps.key_down(each)
        for each in reversed(keys):
            steps.key_up(each)
        steps.perform()

    def type(self, text):
        self.driver.actions.sequence("key", "keys").send_keys(text).perform()

    def download(self, selector):
        folder = Path(tempfile.mkdtemp(dir=".")).absolute()
        settings = {"dir": str(folder), "folderList": 2, "alwaysOpenPanel": False}
        settings["force_save_internally_handled_attachments"] = True  # Or a PDF opens in a tab.
        self.driver.set_prefs({f"browser.download.{key}": v for key, v in settings.items()})
        self.click(selector)
        wait_for(lambda: (files := list(folder.iterdir())) and all(map(_is_whole, files)))
        return next(folder.iterdir())

    def point(self, x, y):
        self._mouse().pointer_move(int(x), int(y)).perform()

    def drag(self, start, end):
        steps = self._mouse().pointer_move(*map(int, start)).pointer_down()
        steps.pointer_move(*map(int, end)).pointer_up().perform()

    def picture(self):
        return pixels(self.driver.screenshot(format="binary", full=False))

    def _mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
