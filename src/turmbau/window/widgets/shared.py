"""What all the screens of one window have in common."""

from concurrent.futures import Executor
from dataclasses import dataclass, field

from turmbau.base.settings import SURFACE_FRICTIONS, Settings
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.play.crew import Crew
from turmbau.scene.model import Scene, Table, scene_of
from turmbau.window.widgets.sound import Speaker
from turmbau.window.widgets.stability import StabilityMarkers


@dataclass
class Shared:
    worker: Executor
    settings: Settings = field(default_factory=Settings)
    markers: StabilityMarkers = field(default_factory=StabilityMarkers)
    speaker: Speaker = field(default_factory=Speaker)
    engine: str | None = None
    """For the sandbox and for new games; a saved game has its own."""
    sizes: Sizes = ASSUMED
    """Likewise."""
    folder: str = ""
    """Where in the user's folder this window's autosaves are."""
    crew: Crew = field(default_factory=Crew)
    tour_is_due: bool = False
    """Whether the sandbox begins with its tour."""

    @property
    def table(self) -> Table:
        return Table(friction=SURFACE_FRICTIONS[self.settings.surface])

    @property
    def bare_table(self) -> Scene:
        return scene_of(self.sizes, table=self.table)
