"""What the sandbox's autosave is to hold, and when."""

from concurrent.futures import Future

from turmbau.base.errors import TurmbauError
from turmbau.games.autosave import Autosave, sandbox_autosave
from turmbau.play.sandbox import Sandbox, encoded_with_cards
from turmbau.window.widgets.shared import Shared


class Keeping:
    def __init__(self, shared: Shared, box: Sandbox) -> None:
        self._shared = shared
        self._kept, self._kept_after = box.snapshot(), box.table.last_rest
        """What the autosave has, and the last rest before that."""
        self._puzzle = ""
        self._drafted: object = None
        self._encoding: Future[bytes] | None = None

    @property
    def pending(self) -> bool:
        return self._encoding is not None

    def keep(self, autosave: Autosave, box: Sandbox, time_runs: bool, puzzle: str) -> Exception | None:
        """While time runs, only once after each rest: writing every frame would stall the window."""
        is_due = not (box.busy and time_runs) or self._kept_after is not box.table.last_rest
        if box.table.needs_crew(box.table.last_rest):
            return self._keep_large(autosave, box, is_due)
        self._drafted = self._encoding = None
        if is_due:
            self._kept_after, self._puzzle = box.table.last_rest, puzzle
            if (now := box.snapshot()) != self._kept:
                self._kept = now
        return autosave.keep_sandbox(self._kept, box.cards, self._puzzle)

    def _keep_large(self, autosave: Autosave, box: Sandbox, is_due: bool) -> Exception | None:
        """The worker makes the file's bytes, one build at a time. Writing them is quick."""
        failure: Exception | None = None
        if (encoding := self._encoding) and encoding.done():
            self._encoding = None
            try:
                failure = autosave.keep_encoded_sandbox(encoding.result())
            except TurmbauError as error:
                failure = error
        if is_due and not self._encoding and self._drafted != (drafted := (box.scene, box.hand, box.cards, box.busy)):
            self._drafted, self._kept_after = drafted, box.table.last_rest
            file = sandbox_autosave(self._shared.folder)
            self._encoding = self._shared.worker.submit(encoded_with_cards, box.draft(), box.cards, file)
        return failure
