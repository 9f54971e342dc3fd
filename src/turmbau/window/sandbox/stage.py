"""What the sandbox's features share: the screen that they work on, and the ways in which it calls them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, ParamSpec, Protocol, Self

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from turmbau.hand.sandbox import SandboxGrip
from turmbau.play.sandbox import Document, Sandbox
from turmbau.render.orbit import Orbit
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.window.sandbox.findings import Findings
from turmbau.window.sandbox.tool_panel import ToolPanel
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.viewport import Dragging, Viewport

Menu = Literal["file", "edit", "build", "puzzles", "view", "help"]
Picture = tuple[Scene, Overlay]
_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class Command:
    """It stands in a menu, and the command search finds it."""

    menu: Menu
    text: str
    work: Work
    keys: str = ""
    tip: str = ""
    checked: Callable[[], bool] | None = None
    """For a switch: whether it is on."""


class Stage(Protocol):
    shared: Shared
    viewport: Viewport
    grip: SandboxGrip
    findings: Findings
    tools: ToolPanel
    may_replace_build: Callable[[], bool]

    @property
    def sandbox(self) -> Sandbox: ...

    @property
    def framing(self) -> Orbit: ...

    @property
    def is_still(self) -> bool: ...

    def open(self, scene: Scene, document: Document) -> None: ...

    def do(self, work: Work = ...) -> None: ...

    def guarded(self, work: Callable[_Arguments, object]) -> Callable[_Arguments, None]: ...

    def refresh(self) -> None: ...

    def standing_still(self) -> AbstractContextManager[None]: ...


class Feature:
    """The screen asks its features in turn. The first that answers a click, a drag or a key has it."""

    side: QWidget | None = None
    """Its part of the right panel."""
    head: QWidget | None = None
    """Its bar over the view."""
    foot: QWidget | None = None
    """Its bar under the view."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def commands(self) -> Sequence[Command]:
        return ()

    def follow(self) -> bool:
        """Catch up with the table. Returns whether the clock must go on, as while an answer is awaited."""
        return False

    def dress(self, picture: Picture) -> Picture:
        """Called whenever the table, the pointer or the camera has moved."""
        return picture

    @property
    def advice(self) -> str:
        """For the line at the foot of the screen."""
        return ""

    def click(self) -> bool:
        return False

    def take_drag(self, start: QPointF) -> Dragging | None:
        return None

    def press(self, key: str) -> bool:
        """One of the screen's own keys, such as Esc."""
        return False

    def changed(self) -> None:
        """The player has changed the table."""

    def rewound(self) -> None:
        """An undo, a redo or another document has replaced the table, so what had happened on it no longer holds."""

    def take_over(self, other: Self) -> None:
        """From the screen in the earlier language."""
