"""Clicks and drags on a tower of 1,000 planks, each against the statics that it must not wait for.

Usage: xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/building.py
"""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial

from drawing import seconds_for, wait_until
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from report import Report

from turmbau.base.settings import Settings
from turmbau.physics.statics import stability
from turmbau.play.building import Undo
from turmbau.play.worker import background_worker
from turmbau.scene import buildings
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.shell.application import application
from turmbau.window.shell.main_window import MainWindow
from turmbau.window.widgets.shared import Shared

ROUNDS, MOVES = 3, 10
MOST_SHARE = 0.1
TOWER = buildings.round_tower(100, 10)
LEFT = Qt.MouseButton.LeftButton
Step = tuple[str, Callable[[], object]]


def gestures(screen: SandboxScreen) -> Iterator[Step]:
    """Each follows the last at once, while the physics is still at work on that."""
    view, top = screen.viewport, TOWER.pieces[-1].position_mm

    def at(point_mm: tuple[float, float, float]) -> QPoint:
        return view.pixel_of(point_mm).toPoint()

    def click(pixel: QPoint) -> None:
        QTest.mouseMove(view, pixel)
        QTest.mouseClick(view, LEFT, pos=pixel)

    def move(pixel: QPoint) -> None:
        QTest.mouseMove(view, pixel)
        screen.preview.catch_up()

    def drag(name: str, start: QPoint, end: QPoint) -> Iterator[Step]:
        QTest.mousePress(view, LEFT, pos=start)
        for step in range(1, MOVES + 1):
            yield f"{name}, a move", partial(move, start + (end - start) * step / MOVES)
        yield f"{name}, its end", partial(QTest.mouseRelease, view, LEFT, pos=end)

    yield "picking a plank up", partial(click, at(top))
    yield "putting it back", partial(screen.do, screen.sandbox.put_back)
    screen.pieces.choose("plank")
    yield "placing a new plank", partial(click, at((0, -400, 0)))
    screen.tools.tool_buttons[Tool.SELECT].click()
    yield from drag("a box around the top", QPoint(5, 5), QPoint(view.width() - 5, view.height() // 3))
    wait_until(lambda: bool(screen.selecting.handles.arrows))
    arrow = screen.selecting.handles.arrows["x"]
    yield from drag("dragging that selection", arrow.p2().toPoint(), arrow.pointAt(1.3).toPoint())
    yield "selecting all that rests on it", partial(screen.do, screen.selecting.selection.add_all_that_rests_on_it)
    yield "undoing", partial(screen.do, partial(screen.sandbox.submit, Undo()))
    screen.tools.tool_buttons[Tool.GRAB].click()
    yield from drag("pulling a plank by hand", at(TOWER.pieces[507].position_mm), at((0, -500, 400)))
    screen.tools.tool_buttons[Tool.LINE].click()
    yield from drag("drawing dominoes", at((-500, -350, 0)), at((500, -350, 0)))
    screen.tools.tool_buttons[Tool.MOVE].click()
    yield "switching the X-ray on", screen.xray.toggle
    screen.xray.toggle()


def main() -> int:
    report = Report("Building on 1,000 planks; drawing is left out")
    stability(buildings.round_tower(20))  # for its imports
    statics_s, taken = seconds_for(partial(stability, TOWER)), dict[str, list[list[float]]]()
    with background_worker() as worker:
        window = MainWindow(Shared(worker, Settings(sound=False)))
        window.show()
        window.go_to(screen := window.sandbox_screen)
        wait_until(screen.viewport.isValid)
        for number in range(ROUNDS):
            screen.do(partial(screen.show_scene, TOWER))
            wait_until(lambda: screen.findings.stability is not None)
            for name, work in gestures(screen):
                taken.setdefault(name, [[] for _ in range(ROUNDS)])[number].append(seconds_for(work))
        window.shared.crew.stop()
    report.figure("the verdict on the tower", f"{1000 * statics_s:.0f} ms")
    for name, rounds in taken.items():
        took_s = statistics.median(map(max, rounds))
        told = f"{took_s / statics_s:.3f} of that ({1000 * took_s:.0f} ms)"
        report.figure(name, told, str(MOST_SHARE), took_s <= MOST_SHARE * statics_s)
    return report.exit_code


if __name__ == "__main__":
    app = application()
    with tempfile.TemporaryDirectory() as folder:  # so that the user's own sandbox is not overwritten
        os.environ.update(XDG_DATA_HOME=folder, WIN_PD_OVERRIDE_LOCAL_APPDATA=folder)
        sys.exit(main())
