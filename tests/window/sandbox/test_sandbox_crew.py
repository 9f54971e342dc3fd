"""Long work in the real window. A job that never ends stands for one that takes long, and a few pieces for many."""

from concurrent.futures import Future

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog

from turmbau import load_scene
from turmbau.games.autosave import sandbox_autosave
from turmbau.play import crew
from turmbau.scene import buildings
from turmbau.window.sandbox.building_dialog import BuildingDialog
from turmbau.window.widgets.shared import Shared


class Blockable:
    """It lends the tests' own worker process, which has already started."""

    progress = None

    def __init__(self, worker):
        self.worker, self.blocked, self.stuck = worker, False, []

    def submit(self, *job, **keywords):
        if not self.blocked:
            return self.worker.submit(*job, **keywords)
        self.stuck.append(Future())
        return self.stuck[-1]

    def stop(self):
        self.blocked = False
        while self.stuck:
            self.stuck.pop().cancel()


@pytest.fixture(autouse=True)
def blockable_crew(qt, monkeypatch):
    monkeypatch.setattr(crew, "MOST_WITHOUT_CREW", 2)
    monkeypatch.setattr("person.Shared", lambda worker: Shared(worker, crew=crew.Crew(*map(Blockable, [worker] * 4))))


def cancel(person, activity, worker):
    """The window still answers the mouse, and the button ends the work."""
    view = person.window.sandbox_screen.viewport
    person.until(lambda: activity.isVisible() and worker.stuck)
    camera = view.camera
    person.xdotool("mousemove", 600, 400, "click", 4)
    assert view.camera != camera and worker.stuck
    person.click(activity.cancel_button)
    person.until(lambda: not (worker.stuck or activity.isVisible()))


def menu_item(person, text):
    return next(each for each in person.window.findChildren(QAction) if each.text() == text)


@pytest.mark.long
def test_a_building_is_judged_felled_and_blamed_and_saved_and_each_wait_can_be_cancelled(person, tmp_path, monkeypatch):
    screen = person.open_sandbox()
    box, workers, said = screen.sandbox, screen.shared.crew, []

    def fill_in():
        dialog = person.window.findChild(BuildingDialog)
        for count in (5001, 3):
            dialog.fields[0].setValue(count)
            said.append((dialog.count.text(), dialog.refusal.text(), dialog.build_button.isEnabled()))
        dialog.build_button.click()

    workers.verdict.blocked = True
    QTimer.singleShot(0, fill_in)
    menu_item(person, "Domino spiral…").trigger()
    person.focus(person.window)
    assert said == [
        ("Pieces: 5001", "The table takes at most 5000 pieces. Make it smaller.", False),
        ("Pieces: 3", "", True),
    ]
    cancel(person, screen.tower.judging, workers.verdict)
    assert "Not judged." in person.reads
    person.click_button("Work out the verdict")
    person.until(lambda: "It stands up to a tilt of 9.5°" in person.reads and not screen.clock.running)
    run = box.scene
    assert load_scene(sandbox_autosave()) == run == buildings.domino_run(3)

    push = buildings.toppled(run, "Ada").actions[0]
    screen.do(lambda: box.act(push))
    person.until(lambda: "Ada pushed domino 1: domino 1, domino 2 and domino 3 fell." in person.reads)
    person.press("ctrl+z")
    person.until(lambda: box.scene == run and not box.busy)

    workers.motion.blocked = True
    screen.do(lambda: box.act(push))
    cancel(person, screen.tower.motion, workers.motion)
    assert box.scene == run and not box.busy and "It stands up to a tilt of 9.5°" in person.reads

    def meanwhile():
        person.press("s")
        assert not (box.busy or person.window.menuBar().isEnabled())
        person.click(screen.chores.cancel_button)

    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda dialog: [str(tmp_path / "mine.json")])
    workers.files.blocked = True
    QTimer.singleShot(0, meanwhile)
    menu_item(person, "&Save").trigger()
    assert not screen.document.file and not person.question and not (tmp_path / "mine.json").exists()
    menu_item(person, "&Save").trigger()
    assert load_scene(tmp_path / "mine.json") == run and screen.document.file
    menu_item(person, "&Undo").trigger()
    assert not box.scene.pieces
