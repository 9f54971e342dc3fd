import pytest
from builders import named
from PySide6.QtCore import QPointF

from turmbau import Scene, block
from turmbau.base.language import speaking
from turmbau.window.widgets.building_screen import Toolbar
from turmbau.window.widgets.viewport import Viewport

POSTS = Scene([named("red-1", (-28, 0, 25)), named("blue-1", (28, 0, 25))])


@pytest.fixture
def screen(person):
    screen = person.open_sandbox()
    screen.show_scene(POSTS)
    return screen


def ghost(screen):
    return screen.viewport._overlay.ghost


def test_the_gap_between_two_posts_is_bridged_unless_shift_is_held(person, screen):
    person.press("1", "l", "r")
    person.point_at(screen.viewport, screen.viewport.pixel_of((0, 0, 0)))
    assert ghost(screen).position_mm == pytest.approx((0, 0, 62.5))
    person.xdotool("keydown", "Shift_L")
    in_the_gap = ghost(screen).position_mm
    person.xdotool("keyup", "Shift_L")
    assert in_the_gap == pytest.approx((0, 0, 12.5), abs=2)

    person.press("Right", "Return")
    person.until(lambda: not screen.clock.running)
    assert screen.sandbox.scene.piece("yellow-1").position_mm == pytest.approx((1, 0, 62.5), abs=0.1)


def test_an_arrow_goes_on_from_where_the_mouse_aimed(person, screen):
    view = screen.viewport
    person.point_at(view, view.pixel_of((28, 0, 50)))
    person.press("Up")
    assert view.keyed == pytest.approx((28, 12.5), abs=2)

    person.press("1")
    person.point_at(view, view.pixel_of((40.5, 0, 30)))
    assert ghost(screen).position_mm == pytest.approx((53, 0, 25))
    for keys, x_mm in ((["Right"] * 3, 56), (["shift+Left"], 55.9), (["alt+Right"], 68.4)):
        person.press(*keys)
        assert ghost(screen).position_mm == pytest.approx((x_mm, 0, 25))
    person.xdotool("mousemove_relative", 1, 1, "click", 1)
    assert screen.sandbox.scene.piece("yellow-1").position_mm == pytest.approx((68.4, 0, 25), abs=0.01)


def test_two_clicks_on_an_overhang_change_nothing_and_a_drag_on_a_locked_piece_orbits(person, screen):
    view, box = screen.viewport, screen.sandbox
    screen.show_scene(Scene([POSTS.pieces[0], block("top", (100, 24, 8), 9, (-20, 0, 54))]))
    person.until_calm(screen)
    before, camera, end = box.scene, view.camera, view.pixel_of((22, 0, 58))
    person.click(view, end)
    assert box.hand.held.id == "top" and "Overhang 45.5 mm" in person.reads
    person.click(view, end)
    person.until_calm(screen)
    assert box.scene == before and not box.hand.held
    box.locked = frozenset({"top"})
    person.drag(view, end, end + QPointF(50, 0))
    assert box.scene == before and view.camera.heading_deg < camera.heading_deg


def test_the_tag_of_a_ghost_on_the_grid_gets_its_verdict_from_the_worker(person, screen):
    view = screen.viewport
    screen.show_scene(Scene([block(f"b{n}", (60, 60, 5), 9, (3, 0, 2.5 + 5 * n)) for n in range(14)]))
    person.until_calm(screen)
    person.press("1", "F6", "shift+F6")
    person.point_at(view, view.pixel_of((3, 0, 70)))
    person.until(lambda: "It will stay" in person.reads)
    person.point_at(view, view.pixel_of((-70, -55, 0)))
    assert ghost(screen).position_mm == pytest.approx((-75, -50, 25)) and "Snapped: grid" in person.reads
    assert view._overlay.grid_mm == screen.aids.grid_mm == 25


def test_leaning_shows_its_ghost_first_by_key_or_button(person, screen):
    box, grip = screen.sandbox, screen.grip
    person.press("1")
    person.point_at(screen.viewport, screen.viewport.pixel_of((40.5, 0, 30)))
    person.press("k")
    shown = ghost(screen)
    assert grip.leaning and box.hand.held and shown.rotation != grip.piece.rotation
    person.click(screen.toolbar.buttons["K"])
    assert not grip.leaning
    person.click(screen.toolbar.buttons["K"])
    person.click(screen.viewport, screen.viewport.pixel_of((40.5, 0, 30)) + QPointF(0, 1))
    person.until(lambda: not screen.clock.running)
    assert box.scene.piece("yellow-1").position_mm == pytest.approx(shown.position_mm, abs=0.5)


def test_the_toolbar_tilts_as_the_keys_do(person, screen):
    person.press("1", "t", "z", "z", "x")
    by_keys = screen.grip.piece.rotation
    person.press("1")
    assert screen.grip.piece.rotation != by_keys
    for key in "TZZX":
        person.click(screen.toolbar.buttons[key])
    assert screen.grip.piece.rotation == by_keys


@pytest.mark.parametrize("width", [640, 420])
def test_the_german_toolbar_fits_a_narrow_view(qt, width):
    with speaking("de"):
        view = Viewport()
        toolbar = Toolbar(view, print)
    view.resize(width, 400)
    toolbar.place()
    toolbar.show()
    toolbar.grab()  # lays it out
    assert view.rect().contains(toolbar.geometry())
    assert all(each.width() >= each.sizeHint().width() for each in toolbar.buttons.values())
