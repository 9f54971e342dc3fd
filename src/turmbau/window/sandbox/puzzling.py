"""The puzzles: connects their chooser, panel and view to the attempt on the table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from PySide6.QtWidgets import QFrame

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.latest import Latest
from turmbau.cards.decks import Card
from turmbau.play.sandbox import Edit, by_name
from turmbau.puzzles import scenery
from turmbau.puzzles.file import load_puzzle, shelf
from turmbau.puzzles.judging import Judgement, shortfall
from turmbau.puzzles.model import MOST_PIECES, Puzzle
from turmbau.puzzles.playing import Attempt, Playing, judge_live
from turmbau.scene.model import Scene
from turmbau.window.sandbox.pictures import Pictures
from turmbau.window.sandbox.puzzle_chooser import PuzzleChooser
from turmbau.window.sandbox.puzzle_panel import PuzzlePanel, Wishes
from turmbau.window.sandbox.puzzle_success import SuccessCard
from turmbau.window.sandbox.puzzle_view import Film, GoalView
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.widgets.basics import column, discard, panel
from turmbau.window.widgets.dialogs import ask_what_to_open, showing_errors
from turmbau.window.widgets.keys import with_native_keys


class Puzzling(Feature):
    side: QFrame

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.playing, self._holder = Playing(stage.sandbox), column()
        self.side = panel(self._holder)
        self.side.hide()
        self.card = SuccessCard(stage.viewport, stage.guarded(self._go_on))
        self.panel: PuzzlePanel | None = None
        self.judgement: Judgement | None = None
        """The latest; it is kept while the next is awaited."""
        self.film: Film | None = None
        self._shown: Attempt | None = None
        self._goals: GoalView | None = None
        self._pictures, self._latest = Pictures(stage.viewport), Latest[Judgement]()
        self._tested: Scene | None = None
        self._filmed: Judgement | None = None
        self._noted: tuple[Judgement | None, str] = (None, "")

    @property
    def attempt(self) -> Attempt | None:
        return self.playing.attempt

    def commands(self) -> Sequence[Command]:
        about = tr("Overhangs, bridges, arches and more, with stars to earn")
        return (
            Command("puzzles", tr("Choose a puzzle…"), self.choose, "Ctrl+P", about),
            Command("puzzles", tr("Open a puzzle file…"), self._open_file, tip=tr("One that you or others wrote")),
        )

    # From one puzzle to another

    def choose(self) -> None:
        chooser = PuzzleChooser(self.stage.viewport.window(), shelf(), self.playing.bests)
        with self.stage.standing_still():
            chooser.exec()
        if chooser.chosen:
            self.open(chooser.chosen)

    def _open_file(self) -> None:
        with self.stage.standing_still():
            file = ask_what_to_open(self.stage.viewport, tr("Open a puzzle"))
        if file:
            self.open(file)

    def open(self, file: Path) -> None:
        with showing_errors(self.stage.viewport):
            self._begin(load_puzzle(file))

    def resume(self, fingerprint: str, scene: Scene, cards: tuple[Card, ...]) -> bool:
        """Go on with an attempt that is stored nowhere. Returns whether its puzzle is on the shelf."""
        if puzzle := next((each for each in shelf().puzzles.values() if each.fingerprint == fingerprint), None):
            self.playing.begin(Attempt(puzzle), scene)
            self.stage.sandbox.document.scene, self.stage.sandbox.cards = None, cards
            self.stage.viewport.look(scenery.camera(puzzle, self.stage.viewport.aspect))
            self.stage.do()
        return puzzle is not None

    def _begin(self, puzzle: Puzzle) -> None:
        if self.stage.may_replace_build():
            self._restart(puzzle)
            self.stage.viewport.look(scenery.camera(puzzle, self.stage.viewport.aspect))

    def _restart(self, puzzle: Puzzle) -> None:
        self.playing.begin(Attempt(puzzle))
        self.stage.tools.tool_buttons[Tool.MOVE].click()
        self.playing.hand_out(puzzle)

    def _go_on(self) -> None:
        """To the next that is unsolved, round and round; with none, to the chooser."""
        puzzles, own = list(shelf().puzzles.values()), self.attempt and self.attempt.puzzle
        after = next((at + 1 for at, puzzle in enumerate(puzzles) if puzzle == own), 0)
        others = (puzzle for puzzle in puzzles[after:] + puzzles[:after] if puzzle != own)
        unsolved = next((puzzle for puzzle in others if not self.playing.bests.of(puzzle)), None)
        self._begin(unsolved) if unsolved else self.choose()

    def _show_build(self, attempt: Attempt, scene: Scene | None) -> None:
        box = self.stage.sandbox
        box.document.set_aside = box.build_is_unsaved
        self.playing.begin(attempt, scene)
        self.stage.viewport.announce(with_native_keys(tr("Ctrl+Z brings back what you were building.")), 4)

    def _show_best(self, puzzle: Puzzle) -> None:
        if best := self.playing.bests.of(puzzle):
            self._show_build(Attempt(puzzle, stars=puzzle.stars(best.score)), best.build)

    def _turn_to(self, attempt: Attempt | None) -> None:
        discard(filter(None, [self.panel]))
        if self._goals:
            self._goals.close()
        self.panel = self._goals = self.judgement = self.film = self._tested = None
        self._shown, self._latest, self.stage.grip.repeats = attempt, Latest(), attempt is None
        self.card.hide()
        self.side.setVisible(attempt is not None)
        if attempt:
            self.panel = PuzzlePanel(attempt.puzzle, self._wishes(attempt.puzzle), self._pictures)
            self.panel.show_best(self.playing.bests.of(attempt.puzzle))
            self._holder.addWidget(self.panel)
            self._goals = GoalView(attempt.puzzle, self.stage.viewport)

    def _wishes(self, puzzle: Puzzle) -> Wishes:
        guarded = self.stage.guarded
        return Wishes(
            take=guarded(lambda entry: self._take(puzzle, entry)),
            test=guarded(self._test),
            restart=guarded(lambda: self._restart(puzzle)),
            next=guarded(self._go_on),
            leave=guarded(lambda: self.playing.leave()),  # `take_over` replaces it
            show_solution=guarded(lambda: self._show_build(Attempt(puzzle, counts=False), puzzle.solved)),
            show_best=guarded(lambda: self._show_best(puzzle)),
        )

    # Playing

    def _take(self, puzzle: Puzzle, entry: int) -> None:
        self.film = None
        self.stage.tools.tool_buttons[Tool.MOVE].click()
        self.stage.grip.take_new(self.playing.sample(puzzle, entry))

    def objection_to(self, edit: Edit) -> str:
        """For its preview. The edit is allowed, but the build would not count."""
        if not self.attempt:
            return ""
        pieces = (*edit.kept_of(self.stage.sandbox.table.sight[0].tower), *edit.added)
        is_beyond = len(pieces) > MOST_PIECES or self.attempt.puzzle.inventory(pieces).foreign
        return "✗ " + tr("Not in the puzzle's stock") if is_beyond else ""

    def _test(self) -> None:
        self.stage.sandbox.put_back()
        self._tested, self._filmed = self.stage.sandbox.scene, None
        self.card.hide()

    def follow(self) -> bool:
        box, playing = self.stage.sandbox, self.playing
        playing.follow()
        if self.attempt is not self._shown:
            self._turn_to(self.attempt)
        if not ((attempt := self.attempt) and self.panel):
            return False
        playing.supply_the_hand(puzzle := attempt.puzzle)
        self.panel.show_stock(playing.left(puzzle), puzzle.entry_of(playing.fresh) if playing.fresh else None)
        if not box.busy:
            self._judge(attempt, box.scene)
        is_testing = self.film is not None or (self._latest.pending and self._tested is not None)
        may_test = bool(self.judgement and self.judgement.stands) and not (box.busy or box.drafting or is_testing)
        self.panel.show_judgement(self.judgement, playing.why_it_waits, may_test)
        return self.film is not None or self._latest.pending

    def _judge(self, attempt: Attempt, scene: Scene) -> None:
        """A test's result is told once its film has ended."""
        if scene != self._tested:
            self._tested = self.film = None
        shared, testing = self.stage.shared, self._tested is not None
        if not (found := self._latest.answer(shared.worker, judge_live, attempt.puzzle, scene, testing, shared.engine)):
            return
        if found.film and found is not self._filmed:
            self._filmed, self.film = found, Film(found.film)
        if self.film and not self.film.over:
            return
        self.film, self.judgement = None, found
        if self._noted[0] is not found or self._noted[1] != self.playing.why_it_waits:
            self._noted = (found, self.playing.why_it_waits)
            self._tell(attempt, scene, found)

    def _tell(self, attempt: Attempt, scene: Scene, found: Judgement) -> None:
        puzzle, view, success = attempt.puzzle, self.stage.viewport, self.playing.note(attempt, scene, found)
        if success and success.has_more_stars:
            self.card.celebrate(puzzle, found, success.is_best)
        elif success and success.is_best and puzzle.score and found.score is not None:
            view.announce(tr("A new best: {score}", score=puzzle.score.spelled(found.score)), 3)
        elif found.film:
            why = by_name(shortfall(puzzle, found))
            view.announce(tr("Does not count yet: {why}.", why=why) if why else tr("It passed the test."), 4)
        if success and success.is_best and self.panel:
            self.panel.show_best(self.playing.bests.of(puzzle))
            try:
                self.playing.keep(scene)
            except InputError as error:
                view.announce(tr("Your best is kept only until you close turmbau. {error}", error=error), 12)

    def dress(self, picture: Picture) -> Picture:
        self.card.place()
        if not self._goals:
            return picture
        if self.film:
            self._goals.hide()
            return self.film.picture
        box, obstacle = self.stage.sandbox, self.judgement and self.judgement.obstacle
        return self._goals.dress(picture, box.table.last_rest, obstacle.breaking if obstacle and not box.busy else ())

    @property
    def advice(self) -> str:
        return tr("Testing a copy of your build · a click or Esc skips to the result") if self.film else ""

    def click(self) -> bool:
        was_filming, self.film = self.film is not None, None
        return was_filming

    def press(self, key: str) -> bool:
        if key == "Esc" and self.card.isVisible():
            self.card.hide()
            return True
        return key == "Esc" and self.click()

    def changed(self) -> None:
        self.film = None
        self.card.hide()

    def take_over(self, other: Self) -> None:
        self.playing = other.playing
