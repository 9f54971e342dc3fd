"""Saves a clip in the background, while the player goes on."""

from concurrent.futures import Future
from pathlib import Path

from turmbau.base.files import write_atomically
from turmbau.base.language import tr
from turmbau.play.hindsight.clip import Shot, encoded_clip
from turmbau.play.hindsight.reel import Reel
from turmbau.window.sandbox.stage import Stage
from turmbau.window.widgets.activity import Activity
from turmbau.window.widgets.dialogs import ask_where_to_save, showing_errors


class Clips:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._worker = stage, stage.shared.crew.clips
        self.activity = Activity(stage.guarded(self._cancel), tr("No file is written"))
        self.under_way: list[tuple[Path, Future[bytes]]] = []

    def ask_for_one(self, reel: Reel, speed: float, xray: bool) -> None:
        view = self._stage.viewport
        with self._stage.standing_still():
            file = ask_where_to_save(view, tr("Save a clip"), "mp4", "gif")
        if file:
            shot = Shot(view.camera, view.aspect, speed, xray)
            filming = self._worker.submit(encoded_clip, reel, file.suffix.lower(), shot)
            self.under_way.append((file, filming))

    def _cancel(self) -> None:
        self.under_way.clear()
        self._worker.stop()

    def follow(self) -> bool:
        """Whether any is still being filmed."""
        while self.under_way and self.under_way[0][1].done():
            file, filming = self.under_way.pop(0)
            with showing_errors(self._stage.viewport):
                write_atomically(file, filming.result())
                self._stage.viewport.announce(tr("The clip {name} is saved.", name=file.name))
        text = tr("Saving {name}…", name=self.under_way[0][0].name) if self.under_way else ""
        self.activity.show_work(text, self._worker.progress)
        return bool(self.under_way)
