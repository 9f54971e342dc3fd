"""Asks a worker a question that keeps changing."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, Generic, TypeVar

_Result = TypeVar("_Result")


class Latest(Generic[_Result]):
    """Only one question is with the worker at a time, so those that are out of date never queue up."""

    def __init__(self) -> None:
        self._asked: tuple[object, Future[_Result]] | None = None
        self.pending = False
        """Whether the last question is unanswered. It must then be asked again."""

    def answer(self, worker: Executor, work: Callable[..., _Result], *arguments: Any) -> _Result | None:
        """None until it is there."""
        question = (work, arguments)
        if self._asked is None or (self._asked[0] != question and (self._asked[1].cancel() or self._asked[1].done())):
            self._asked = (question, worker.submit(work, *arguments))
        asked, answer = self._asked
        self.pending = not (answer.done() and asked == question)
        return None if self.pending else answer.result()
