import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene import samples
from turmbau.scene.model import Table
from turmbau.window.widgets.viewport import Viewport


@pytest.fixture
def view(person):
    view = Viewport()
    view.setGeometry(0, 0, 700, 500)
    view.heard = []
    view.stroked.connect(view.heard.append)
    view.clicked.connect(lambda: view.heard.append("click"))
    view.expect_stroke("slap")
    view.display(samples.gate(), Overlay())
    view.show()
    person.focus(view)
    yield view
    view.close()


@pytest.mark.parametrize("pitch_deg", [20, 60])
@pytest.mark.parametrize(("end_mm", "heading_deg"), [((90, -30, 0), 0), ((40, 20, 0), 90), ((0, -70, 0), 225)])
def test_a_drag_has_the_heading_of_the_line_that_it_follows(pitch_deg, end_mm, heading_deg):
    camera = Orbit(pitch_deg=pitch_deg)
    found = camera.heading_of_drag(camera.project((40, -30, 0), 1.4), camera.project(end_mm, 1.4), 1.4)
    assert (found - heading_deg + 180) % 360 == pytest.approx(180)


def test_a_drag_up_from_above_the_horizon_still_goes_away():
    assert Orbit(heading_deg=90, pitch_deg=2).heading_of_drag((0, 0.5), (0, 0.9), 1) == pytest.approx(90)


def test_a_drag_is_a_stroke_that_shows_its_strength_and_can_be_cancelled(person, view):
    start, camera = view.pixel_of((-18, -12.5, 30)), view.camera
    person.point_at(view, start)
    person.xdotool("mousedown", 1)
    person.point_at(view, view.pixel_of((32, -12.5, 30)))
    shown = view.arrow.isVisible() and view.arrow.caption
    person.xdotool("mouseup", 1)
    [stroke] = view.heard
    assert shown == f"Slap {stroke.strength:.0%}" and 0.2 < stroke.strength < 0.6
    assert stroke.piece == "red-1" and (stroke.heading_deg + 180) % 360 == pytest.approx(180, abs=3)

    for cancel in (lambda: person.press("Escape"), lambda: person.point_at(view, start + QPointF(4, 0))):
        person.point_at(view, start)
        person.xdotool("mousedown", 1)
        person.point_at(view, start + QPointF(90, 0))
        cancel()
        person.xdotool("mouseup", 1)
    assert view.heard == [stroke] and view.arrow.isHidden() and view.camera == camera

    person.click(view, start)
    person.drag(view, start, start + QPointF(300, 0))
    assert view.heard[1] == "click" and view.heard[2].strength == 1


def test_the_wheel_zooms_to_the_pointer_and_buttons_and_fingers_steer(person, view):
    corner = (-30, -12.5, 40)
    pixel, first = view.pixel_of(corner), view.camera
    person.point_at(view, pixel)
    person.xdotool("click", "--repeat", 4, "--delay", 1, 4)
    assert view.camera.distance_mm < 0.7 * first.distance_mm and (view.pixel_of(corner) - pixel).manhattanLength() < 2

    def scroll(modifier):
        buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.ScrollUpdate
        view.wheelEvent(QWheelEvent(pixel, pixel, QPoint(30, 10), QPoint(60, 20), buttons, modifier, phase, False))

    keys = Qt.KeyboardModifier
    for steer, changed in (
        (lambda: person.drag(view, pixel, pixel + QPointF(40, 0), button=3), {"heading_deg"}),
        (lambda: person.drag(view, pixel, pixel + QPointF(40, 0), button=2), {"target_mm"}),
        (lambda: scroll(keys.NoModifier), {"heading_deg", "pitch_deg"}),
        (lambda: scroll(keys.ShiftModifier), {"target_mm"}),
        (lambda: scroll(keys.ControlModifier), {"target_mm", "distance_mm"}),
        (view.camera_keys()["Ctrl+Shift+Left"], {"target_mm"}),
    ):
        before = vars(view.camera)
        steer()
        assert {name for name, value in vars(view.camera).items() if value != before[name]} == changed
    assert not view.heard


def test_on_a_tilted_table_the_pointer_is_on_what_is_drawn_there(qt):
    view, scene = Viewport(), replace(samples.gate(), table=Table(tilt_deg=20, downhill_deg=30))
    view.resize(700, 500)
    view.display(scene, Overlay())
    camera, point = view.camera.camera_on(scene.table), (-18, -12.5, 40)
    x, y, depth = camera.intrinsics((700, 500)) @ (camera.extrinsics @ (*point, 1))[:3]
    assert view.pixel_of(point).toTuple() == pytest.approx((x / depth, y / depth))
    assert view.pointing_at(view.pixel_of(point)).hit(scene.pieces).point_mm == pytest.approx(point)


def test_one_button_still_looks_around_from_the_edge_or_with_ctrl(person, view):
    first = view.camera.heading_deg
    person.drag(view, QPointF(20, 300), QPointF(120, 300))
    second, view.locked = view.camera.heading_deg, True
    person.xdotool("keydown", "Control_L")
    person.drag(view, QPointF(300, 300), QPointF(400, 300))
    person.xdotool("keyup", "Control_L")
    assert first > second > view.camera.heading_deg and not view.heard
