import pytest

from turmbau.scene.builders import block
from turmbau.scene.model import Scene

FOOT = block("foot", (120, 40, 20), 50, (0, 0, 10))


def shown(person, screen, headline):
    """The diagram, once it says that and is the last word."""

    def found():
        diagram = screen.viewport._overlay.diagram
        return diagram if diagram and diagram.headline.startswith(headline) and not screen.xray.awaited else None

    return person.until(found)


@pytest.mark.long
def test_it_follows_the_hand_and_explains_a_fall_that_is_paused(person):
    screen = person.open_sandbox()
    screen.show_scene(Scene([FOOT]))
    person.press("i")
    assert screen.xray.on and len(shown(person, screen, "It stands").forces) == 1

    screen.do(lambda: screen.grip.take_new(block("top", (120, 40, 20), 50, (0, 0, 10))))
    person.point_at(screen.viewport, screen.viewport.pixel_of((30, 0, 20)))
    on_top = next(force for force in shown(person, screen, "It stands").forces if force.b == "foot")
    assert on_top.point_mm[:2] == pytest.approx(screen.grip.pose.position_mm[:2])

    person.press("Escape", "space")
    screen.show_scene(Scene([FOOT, block("top", (120, 40, 20), 50, (70, 0, 30))]))
    assert shown(person, screen, "It tips").balance.leeway_mm == pytest.approx(-10)
    person.press("i")
    assert screen.viewport._overlay.diagram is None
