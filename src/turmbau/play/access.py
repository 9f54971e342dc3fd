"""A game as one screen has it: the whole of it, or its share in one that is hosted."""

from typing import Protocol, TypeVar

from turmbau.play.messages import Command, View

_View_co = TypeVar("_View_co", bound=View, covariant=True)


class Access(Protocol[_View_co]):
    """A `Core` is one. The methods are as there."""

    def legal(self, seat: int | None) -> list[Command]: ...
    def allows(self, seat: int | None, command: Command) -> bool: ...
    def submit(self, seat: int | None, command: Command) -> None: ...
    def view(self, seat: int | None) -> _View_co: ...
    def tick(self) -> None: ...
    @property
    def busy(self) -> bool: ...

    @property
    def seats_here(self) -> list[int]:
        """The seats that are played at this screen."""

    @property
    def has_guests(self) -> bool:
        """Whether other screens show the game too."""
