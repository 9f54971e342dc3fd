"""Thousands of pieces in the window: a frame, the pointer, and the event loop's longest wait during long work.

Usage: xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/drawing.py [COUNT…]
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QTimer
from report import Report

from turmbau.base.settings import Settings
from turmbau.play.building import Undo
from turmbau.play.worker import background_worker
from turmbau.render.renderer import Overlay
from turmbau.scene import buildings
from turmbau.scene.file import save_scene
from turmbau.scene.model import Scene
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.application import application
from turmbau.window.shell.main_window import MainWindow
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Viewport

SIZE = (1280, 720)
FRAMES = 40
AROUND = {50: 5, 2000: 20, 5000: 40}
MOST_WAIT_S = 0.25
WARMING_S = 5.0  # for the palette's pictures
WATCHED_S = 15.0  # of any work, at most


def tower(count: int) -> Scene:
    return buildings.round_tower(count // AROUND[count], AROUND[count])


def wait_until(done: Callable[[], bool]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()


def now() -> tuple[float, float]:
    return time.perf_counter(), time.thread_time()


def seconds_for(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def frame_s(paint: Callable[[], object]) -> float:
    time.sleep(0.02)  # Qt puts off a repaint that comes sooner than the screen's next refresh
    return seconds_for(paint)


def frames(report: Report) -> None:
    """The two sizes take turns, so that a busy machine slows both alike."""
    views = {count: Viewport() for count in (50, 5000)}
    for count, view in views.items():
        view.resize(*SIZE)
        view.show()
        view.camera = view.camera.framing(scene := tower(count), view.aspect, room=1.0)
        view.display(scene, Overlay())
        wait_until(view.isValid)

    def orbit(view: Viewport) -> None:
        view.camera = view.camera.orbited(0.5, 0)
        view.repaint()

    def move(view: Viewport, scene: Scene, poses: np.ndarray) -> None:
        view.display(scene, Overlay(poses=poses.copy()))
        view.repaint()

    turns = [[frame_s(partial(orbit, view)) for view in views.values()] for _ in range(FRAMES)]
    few, many = np.median(turns, axis=0)
    told = f"{many / few:.2f} ({1000 * many:.0f} ms against {1000 * few:.0f} ms)"
    report.figure("a still frame of 5,000 planks over one of 50, as the camera orbits", told, "3", many <= 3 * few)
    poses = np.array([(*piece.position_mm, *piece.rotation) for piece in scene.pieces])
    moving = statistics.median(frame_s(partial(move, views[5000], scene, poses)) for _ in range(FRAMES))
    report.figure("a frame in which all 5,000 move", f"{1000 * moving:.0f} ms")
    views[5000].display(scene, Overlay())
    smooth = statistics.median(frame_s(views[5000].repaint) for _ in range(7))
    report.figure("the one smoothed frame of 5,000, once all is still", f"{1000 * smooth:.0f} ms")
    for view in views.values():
        view.hide()


def pointer(report: Report, screen: SandboxScreen, count: int) -> None:
    view = screen.viewport

    def point(share: float) -> None:
        view.pointer = QPointF(view.width() * share, view.height() * (1 - share))
        view.pointed.emit()

    for name, key in (("hovering", None), ("the ghost", "red")):
        if key:
            screen.pieces.choose(key)
        took = statistics.median(seconds_for(partial(point, share)) for share in np.linspace(0.3, 0.7, FRAMES))
        report.figure(f"{count:,} planks, {name}", f"{1000 * took:.1f} ms a move of the pointer")
    screen.do(screen.sandbox.let_go)


def waits(report: Report, screen: SandboxScreen, count: int, file: Path) -> None:
    def watch(name: str, work: Callable[[], object]) -> None:
        """While the camera orbits, as a player who waits would have it."""
        beats, timer = [now()], QTimer(interval=5)
        timer.timeout.connect(lambda: beats.append(now()))
        timer.start()
        turning = QTimer(interval=200)
        turning.timeout.connect(lambda: screen.viewport.look(screen.viewport.camera.orbited(0.5, 0)))
        turning.start()
        screen.do(work)
        wait_until(lambda: not screen.clock.running or beats[-1][0] - beats[0][0] > WATCHED_S)
        longest, own = np.diff([*beats, now()], axis=0).max(axis=0)
        took = beats[-1][0] - beats[0][0]
        told = f"{1000 * longest:.0f} ms (the window's thread worked {1000 * own:.0f} ms at a stretch), in {took:.1f} s"
        report.figure(f"{count:,} planks, longest wait while {name}", told, "250 ms", longest <= MOST_WAIT_S)

    box, scene = screen.sandbox, tower(count)
    save_scene(scene, file)
    blow = buildings.knocked_down(scene, "Ada").actions
    watch("opening, judging and autosaving", lambda: screen.show_scene(screen.load(file), file))
    wait_until(lambda: not box.busy)
    watch("cancelling what is left of that", screen.findings.stop)
    pointer(report, screen, count)
    watch("saving", lambda: box.save(file, partial(screen.wait_for, "Saving", is_long=True)))
    watch("it falls", lambda: box.act(*blow))
    watch("undoing that", lambda: box.submit(Undo()))


def main(counts: list[int], folder: Path) -> int:
    report = Report("Thousands of pieces in the window, under software OpenGL")
    frames(report)
    with background_worker() as worker:
        window = MainWindow(Shared(worker, Settings(sound=False)))
        window.show()
        window.go_to(window.sandbox_screen)
        wait_until(window.sandbox_screen.viewport.isValid)
        began = time.perf_counter()
        wait_until(lambda: time.perf_counter() > began + WARMING_S)
        for count in counts:
            waits(report, window.sandbox_screen, count, folder / "tower.json")
        window.shared.crew.stop()
    return report.exit_code


if __name__ == "__main__":
    app = application()
    with tempfile.TemporaryDirectory() as folder:  # so that the user's own sandbox is not overwritten
        os.environ.update(XDG_DATA_HOME=folder, WIN_PD_OVERRIDE_LOCAL_APPDATA=folder)
        sys.exit(main([int(count) for count in sys.argv[1:]] or [2000, 5000], Path(folder)))
