"""Free play as a document: with its file, and its pinned cards, which are judged live."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from turmbau.base.language import language
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.decks import MOST_CARDS, Card
from turmbau.cards.meaning import Verdict, evaluate
from turmbau.geometry.facts import Facts, find_facts
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.play.building import Redo, Undo
from turmbau.play.crew import Crew
from turmbau.play.sandbox.document import Document, Draft, save_draft
from turmbau.play.sandbox.free_play import SEAT, FreePlay
from turmbau.play.sandbox.moves import as_scene, balls_of
from turmbau.play.table import Move
from turmbau.scene.actions import Action, Place
from turmbau.scene.model import Scene

_MOST_JUDGED_IN_MOTION = 40

Runner = Callable[[Callable[[], None]], object]
"""Does some work, here or in another process, and returns when it is done."""


def _here(work: Callable[[], None]) -> None:
    work()


class Sandbox(FreePlay):
    def __init__(
        self,
        scene: Scene,
        worker: Executor,
        engine: str | None = None,
        sizes: Sizes = ASSUMED,
        crew: Crew | None = None,
    ) -> None:
        super().__init__(scene, worker, engine, sizes, crew)
        self.grazing_touches = False
        self.document = Document()
        self.cards: tuple[Card, ...] = ()
        """Those that are pinned."""
        self._before: list[Document] = []
        self._after: list[Document] = []
        self._facts: tuple[object, Facts] | None = None
        self._verdicts: dict[tuple[Card, str], Verdict] = {}

    # Cards

    @property
    def facts(self) -> Facts:
        """With many pieces, those of the last rest: finding them for every frame would stall the window."""
        scene = self.scene if len(self.scene.pieces) <= _MOST_JUDGED_IN_MOTION else self.table.last_rest
        if self._facts is None or self._facts[0] != (scene, self.grazing_touches):
            self._facts = ((scene, self.grazing_touches), find_facts(scene.tower, self.grazing_touches))
            self._verdicts.clear()
        return self._facts[1]

    def verdicts(self, cards: Sequence[Card]) -> list[Verdict]:
        """With their reasons in the caller's language."""
        facts, asked = self.facts, [(card, language()) for card in cards]
        self._verdicts = {key: self._verdicts.get(key) or evaluate(key[0].condition, facts) for key in asked}
        return [self._verdicts[key] for key in asked]

    # From one document to another

    def open(self, scene: Scene, document: Document | None = None, cards: tuple[Card, ...] | None = None) -> None:
        """Begin another document, by default with the same cards, and play the scene's actions. It can be undone."""
        self._leave(self._builder.earlier, self._before)
        self._builder.undone.clear()
        self._after.clear()
        self._retired.clear()
        self.rewinds += 1
        self._enter(document or Document(), scene, self.cards if cards is None else cards)

    @property
    def unsaved(self) -> bool:
        return self.build_is_unsaved or self.document.lacks_cards(self.cards)

    @property
    def build_is_unsaved(self) -> bool:
        return self.document.lacks_build(self.build) and not self._last_move_is_saved

    @property
    def _last_move_is_saved(self) -> bool:
        """In the document's file, and with nothing done since."""
        saved, last = self.document.move, None if self.hand.steadied else self.table.last_move
        return bool(saved and last and saved.start is last.start and saved.actions == last.actions)

    def save(self, file: Path, run: Runner = _here) -> None:
        """What is seen; but while a ball rolls the whole move, or the file could not say who rolled it."""
        move = self.table.last_move
        rolls = move is not None and self.table.moving and bool(balls_of(move))
        move = move if rolls or (self._last_move_is_saved and file == self.document.file) else None
        build = self.build
        run(partial(save_draft, self._with_the_hands(move) if move else self.draft(), self.cards, file))
        self.document.scene, self.document.cards, self.document.set_aside = build, self.cards, False
        self.document.move = move
        self.document.belong_to(file)

    def _with_the_hands(self, move: Move) -> Draft:
        """What they hold is set down in it, as it is in the build."""
        on_table = {piece.id for piece in self.scene.pieces}
        in_hands = [Place(by=self.player, piece=piece) for piece in self.build.tower if piece.id not in on_table]
        return partial(as_scene, move, [*in_hands, *self._waiting])

    def save_last_move(self, file: Path, run: Runner = _here) -> None:
        """The table before it, with its actions. That is a copy: the document stays with its own file."""
        if move := self.table.last_move:
            run(
                partial(
                    save_draft, partial(as_scene, move, self._waiting if self.table.moving else ()), self.cards, file
                )
            )

    @property
    def _waiting(self) -> list[Action]:
        """Timed from now."""
        return [replace(each, at_s=(tick_of(each.at_s) - self._script_ticks) * TICK_S) for each in self._script]

    def undo_to_what_was_set_aside(self) -> bool:
        """Whether there is such a document."""
        wanted = next((document for document in reversed(self._before) if document.set_aside), None)
        while wanted and self.document is not wanted:
            self.submit(Undo())
        return wanted is not None

    def _undo_or_redo(self, command: Undo | Redo) -> None:
        if not self._travel_to_another_document(command):
            super()._undo_or_redo(command)

    def _travel_to_another_document(self, command: Undo | Redo) -> bool:
        """Whether it does so."""
        if not self._builder.changes_placed_pieces(SEAT, command):
            return False
        past, future = (self._builder.earlier, self._before), (self._builder.undone, self._after)
        (scenes, documents), behind = (past, future) if isinstance(command, Undo) else (future, past)
        if not documents or documents[-1].left_as is not scenes[-1]:
            return False
        document = documents.pop()
        cards = (*document.pinned, *self.document.unsaved_among(self.cards))  # those stored nowhere come along
        self._leave(*behind)
        self._enter(document, scenes.pop(), tuple(dict.fromkeys(cards))[:MOST_CARDS])
        self.document.leave_a_changed_file()
        return True

    def _leave(self, scenes: list[Scene], documents: list[Document]) -> None:
        # Easing thousands of pieces apart takes long, and only a file needs it.
        is_large = self.table.needs_crew(self.table.last_rest)
        left_as = self.build.with_actions(*self.table.going_on, *self._waiting) if is_large else self.snapshot()
        self.document.left_as, self.document.pinned = left_as, self.cards
        scenes.append(self.document.left_as)
        documents.append(self.document)

    def _enter(self, document: Document, scene: Scene, cards: tuple[Card, ...]) -> None:
        self.document, self.cards, document.pinned = document, cards, cards
        self._builder.go_back(SEAT, scene.let_go() if scene.actions else scene)
        self._before_lifting = None
        self._script, self._script_ticks = sorted(scene.actions, key=lambda action: action.at_s), 0
