"""A frame beside PyBullet's own GUI, the idle window, and memory over many moves.

Usage: xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py
"""

import os
import random
import subprocess
import sys
import tempfile
import time

import psutil
from report import Report

from turmbau.play.building import PlaceHeld, Take
from turmbau.scene import samples
from turmbau.scene.builders import brick
from turmbau.scene.model import Scene
from turmbau.scene.pieces import carried

SIZE = (1280, 720)
FRAMES = 60
MOVES = 1000


def full_table() -> Scene:
    bricks = [*carried(samples.buttressed_tower().pieces, (-150, 0, 0)), brick("grey-1", "grey", (90, 0, 25))]
    return samples.column().with_pieces([*samples.column().pieces, *bricks])


def peer_frame_s() -> float:
    """In single-step mode, each call returns once PyBullet's GUI, with its defaults, has drawn a frame."""
    import pybullet as bullet

    bullet.connect(bullet.GUI, options=f"--width={SIZE[0]} --height={SIZE[1]}")
    boxes = [((0, 0, -10), (0, 0, 0, 1), (3000, 3000, 20))] + [
        (p.position_mm, p.rotation, p.size_mm) for p in full_table().pieces
    ]
    for position, rotation, size in boxes:
        shape = bullet.createVisualShape(bullet.GEOM_BOX, halfExtents=[side / 2000 for side in size])
        bullet.createMultiBody(0, -1, shape, [part / 1000 for part in position], rotation)
    bullet.resetDebugVisualizerCamera(0.45, 20, -24, (0, 0, 0.16))
    for frames in (10, FRAMES):
        began = time.monotonic()
        for _ in range(frames):
            bullet.configureDebugVisualizer(bullet.COV_ENABLE_SINGLE_STEP_RENDERING, 1)
    return (time.monotonic() - began) / FRAMES


def resident_mb() -> float:
    return psutil.Process().memory_info().rss / 2**20


def main() -> int:
    from PySide6.QtCore import QEventLoop, QTimer

    from turmbau.base.settings import Settings
    from turmbau.play.worker import background_worker
    from turmbau.render.renderer import Overlay
    from turmbau.window.shell.application import application
    from turmbau.window.shell.main_window import MainWindow
    from turmbau.window.widgets.shared import Shared
    from turmbau.window.widgets.viewport import Viewport

    def wait(seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    report = Report("The window, under software OpenGL")
    peer = subprocess.run([sys.executable, __file__, "--peer"], capture_output=True, text=True, check=True)
    theirs = float(next(line for line in peer.stdout.splitlines() if line.startswith("frame")).split()[1])

    app, view = application(), Viewport()
    view.resize(*SIZE)
    view.show()
    view.camera = view.camera.framing(full_table(), view.aspect)
    view.display(full_table(), Overlay())
    wait(0.5)
    for name, turn_deg, target in (("in motion", 0.5, "0.5"), ("smoothed, once at rest", 0, "")):
        began = time.monotonic()
        for _ in range(FRAMES):
            view.camera = view.camera.orbited(turn_deg, 0)
            view.repaint()
            app.processEvents()
        ours = (time.monotonic() - began) / FRAMES
        told = f"{ours / theirs:.2f} ({1000 * ours:.0f} ms against {1000 * theirs:.0f} ms)"
        report.figure(
            f"a frame of 21 dice and 9 bricks {name}, over PyBullet's GUI",
            told,
            target,
            not target or ours <= theirs / 2,
        )
    view.hide()

    with background_worker() as worker:
        window = MainWindow(Shared(worker, Settings(sound=False)))
        window.show()
        screen = window.sandbox_screen
        window.go_to(screen)
        screen.show_scene(full_table())
        while screen.clock.running:
            wait(0.2)
        wait(1)
        began = time.process_time()
        wait(5)
        idle = (time.process_time() - began) / 5
        report.figure("an idle table", f"{idle:.2%} of a core", "3%", idle < 0.03)

        screen.show_scene(samples.gate())
        rng, box, megabytes = random.Random(0), screen.sandbox, {}
        for move in range(1, MOVES + 101):
            box.submit(Take("yellow-1"))
            box.finish()
            box.submit(PlaceHeld((rng.uniform(90, 150), rng.uniform(-50, 50), 13.5)))
            box.finish()
            screen.refresh()
            app.processEvents()
            megabytes[move] = resident_mb()
        growth = megabytes[MOVES + 100] - megabytes[100]
        told = f"{megabytes[100]:.0f} MB, then {growth:+.1f} MB"
        report.figure(
            f"memory over {MOVES} simulated moves, all kept for undo", told, "5%", growth < 0.05 * megabytes[100]
        )
    return report.exit_code


if __name__ == "__main__":
    if "--peer" in sys.argv:
        print("frame", peer_frame_s(), flush=True)
        os._exit(0)  # PyBullet's GUI thread can hang on the way out
    with tempfile.TemporaryDirectory() as folder:  # so that the user's own sandbox is not overwritten
        os.environ.update(XDG_DATA_HOME=folder, WIN_PD_OVERRIDE_LOCAL_APPDATA=folder)
        sys.exit(main())
