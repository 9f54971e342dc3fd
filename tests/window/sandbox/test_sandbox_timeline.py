"""Names, blame and the timeline in the real window."""

from concurrent.futures import Future

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QTextCursor

from turmbau.base.message import named, say
from turmbau.base.processes import AtOnce
from turmbau.play.building import Undo
from turmbau.play.hindsight.clip import Shot
from turmbau.scene.actions import Place, Remove
from turmbau.scene.builders import block
from turmbau.scene.model import Scene
from turmbau.window.sandbox import clips
from turmbau.window.widgets.names import NAME_PAINT, NamesLabel

TOP = "<b>top</b>"
STACK = Scene([block("block-1", (40, 40, 40), 5, (0, 0, 20)), block(TOP, (40, 40, 40), 5, (0, 0, 60))])
TAKING = Remove(by="Ben", target="block-1")
BLAME = f"Ben took block 1 away: {TOP} fell."


@pytest.fixture
def screen(person):
    screen = person.open_sandbox()
    screen.show_scene(STACK)
    return screen


def fell(person, screen, action=TAKING):
    screen.do(lambda: (screen.sandbox.act(action), screen.sandbox.finish()))
    person.until(screen.timeline.bar.watch.isEnabled)
    return screen.sandbox.scene


def lit(screen):
    return [id for id, glow in screen.viewport._overlay.glows.items() if glow == NAME_PAINT]


def test_names_light_their_pieces_and_blame_goes_and_comes_with_its_ruins(person, screen):
    fell(person, screen)
    log, view = screen.log, screen.viewport
    assert log.toPlainText() == view.banner.text() == BLAME
    for words, id in ((TOP, TOP), ("block 1", "block-1")):
        cursor = QTextCursor(log.document())
        cursor.setPosition(BLAME.index(words) + 1)
        person.point_at(log.viewport(), log.cursorRect(cursor).center())
        assert lit(screen) == [id]
    assert view._overlay.ghosts == (STACK.piece("block-1"),)

    names = NamesLabel()
    screen.tower.layout().addWidget(names)
    names.tell(say("{id}", id=named(STACK.piece(TOP))), end=".")
    person.point_at(names, QPoint(12, 8))
    assert names.text() == f"{TOP}." and lit(screen) == [TOP]
    person.point_at(screen.hint)
    assert lit(screen) == []

    for key, told in (("ctrl+z", ""), ("ctrl+shift+z", BLAME)):
        person.press(key)
        assert log.toPlainText() == told and not view.banner.isVisible()
        assert screen.timeline.bar.watch.isEnabled() == bool(told)
    screen.show_scene(STACK)
    assert log.toPlainText() == ""

    screen.sandbox.table._explaining.append(Future())
    screen.do(lambda: screen.sandbox.submit(Undo()))
    assert not screen.sandbox.table.explaining


def test_watching_never_changes_the_table(person, screen, tmp_path, monkeypatch):
    view, timeline, bar, box = screen.viewport, screen.timeline, screen.timeline.bar, screen.sandbox
    size, ruins = view.size(), fell(person, screen)
    person.click(bar.first)
    playback = person.until(lambda: timeline.playback)
    assert lit(screen) == [TOP] and f"Ben took block 1 away: nothing holds {TOP}." in person.reads
    person.press("Left")
    assert playback.tick == playback.reel.first.tick - 1
    person.click(bar.scrubber, QPoint(1, 14))
    assert view._scene.pieces == STACK.pieces and view.size() == size

    camera, on_a_piece = view.camera, view.pixel_of((0, 0, 20))
    person.drag(view, on_a_piece, on_a_piece + QPointF(60, 0))
    assert view.camera.heading_deg < camera.heading_deg and timeline.playback is playback

    monkeypatch.setattr(clips, "ask_where_to_save", lambda *_: tmp_path / "fall.gif")
    monkeypatch.setattr(clips, "encoded_clip", lambda *asked: str(asked[1:]).encode())
    monkeypatch.setattr(timeline.clips._worker, "submit", AtOnce().submit)
    person.click(bar.clip)
    assert (tmp_path / "fall.gif").read_text() == str((".gif", Shot(view.camera, view.aspect, 0.5)))

    for leave in (
        lambda: person.click(view, on_a_piece),
        lambda: person.press("Delete"),
        lambda: person.press("Escape"),
    ):
        assert timeline.past.caption.isVisible()
        leave()
        assert not timeline.past.caption.isVisible() and view._scene == box.scene == ruins and not box.hand.held
        person.press("ctrl+t")
    person.press("j")
    assert timeline.playback is None


def test_going_back_can_be_undone_and_hands_over_the_piece_or_a_draft(person, screen):
    box, overhanging = screen.sandbox, block("block-2", (40, 40, 40), 5, (30, 0, 100))
    ruins = fell(person, screen, Place(by="Ben", piece=overhanging))
    person.click(screen.timeline.bar.go_back)
    person.until(lambda: box.hand.held)
    assert box.scene == STACK and box.hand.held.size_mm == overhanging.size_mm and not screen.log.toPlainText()
    person.press("ctrl+z")
    assert box.scene == ruins and screen.log.toPlainText() == "Ben placed block 2: block 2 fell."

    screen.show_scene(unsound := STACK.with_pieces([*STACK.pieces, overhanging]))
    screen.do(box.finish)
    person.until(screen.timeline.bar.watch.isEnabled)
    person.click(screen.timeline.bar.go_back)
    person.until(lambda: box.drafting)
    assert box.scene.pieces == unsound.pieces and not box.busy
