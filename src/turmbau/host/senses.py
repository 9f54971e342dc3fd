"""The X-ray and the knocks of a hosted table. Each is worked out once for all the guests who ask the same."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor

from turmbau.play.table import TableView
from turmbau.presentation.examination import Case, Examination
from turmbau.render.sound import Ear, Sound
from turmbau.render.xray.diagram import Diagram
from turmbau.render.xray.explaining import in_motion
from turmbau.scene.pieces import Piece


class Senses:
    def __init__(self, worker: Executor, wake: Callable[[], object]) -> None:
        """`wake` is called, on any thread, when the worker has answered."""
        self._worker, self._wake = worker, wake
        self._of_the_table = Examination()
        self._of_hands: dict[int | None, Examination] = {}
        """By seat, from when it aims a piece until the table rests without one in that hand."""
        self._ear = Ear()
        self._knocks: tuple[int, list[Sound]] = (0, [])

    def knocks(self, table: TableView) -> tuple[int, list[Sound]]:
        """The latest, after a serial number. A page plays them when that changes, so a newcomer hears no old ones."""
        if sounds := self._ear.new_sounds(table.knocks):
            self._knocks = (self._knocks[0] + 1, sounds)
        return self._knocks

    def xray(self, table: TableView, steadied: Sequence[Piece], seat: int | None, held: Piece | None) -> Diagram:
        """With the piece that this seat holds counted as placed. It never waits for the worker."""
        if table.moving:
            before = self._of_hands.get(seat, self._of_the_table)
            before.collect()
            return in_motion(table.scene, before.anatomy)
        if held:
            examination = self._of_hands.setdefault(seat, self._of_the_table.branch())
        else:
            examination = self._of_the_table
            self._of_hands.pop(seat, None)
        scene, asked = table.resting.with_pieces((*table.resting.pieces, *steadied)), examination.job
        diagram = examination.diagram_of(Case(scene, held, seen_standing=not (held or steadied)), self._worker)
        if examination.job and examination.job is not asked:
            examination.job.add_done_callback(lambda _: self._wake())
        return diagram
