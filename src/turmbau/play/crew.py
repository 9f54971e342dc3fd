"""The processes that take a large build's work off the window. Each starts when it is first needed."""

from dataclasses import dataclass, field

from turmbau.base.stoppable import StoppableWorker
from turmbau.scene.model import Scene

MOST_WITHOUT_CREW = 150  # pieces; with more, a tick or a look at the contacts takes longer than a frame may


def is_large(scene: Scene) -> bool:
    return len(scene.pieces) > MOST_WITHOUT_CREW


@dataclass(frozen=True)
class Crew:
    """One for each thing that a player can cancel by itself."""

    motion: StoppableWorker = field(default_factory=StoppableWorker)
    blame: StoppableWorker = field(default_factory=StoppableWorker)
    verdict: StoppableWorker = field(default_factory=StoppableWorker)
    files: StoppableWorker = field(default_factory=StoppableWorker)
    clips: StoppableWorker = field(default_factory=StoppableWorker)
    preview: StoppableWorker = field(default_factory=StoppableWorker)
    xray: StoppableWorker = field(default_factory=StoppableWorker)
    film: StoppableWorker = field(default_factory=StoppableWorker)

    def stop(self) -> None:
        for worker in vars(self).values():
            worker.stop()
