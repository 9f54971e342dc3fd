"""One screen at a party: a page, or the host's window."""

from collections import deque
from dataclasses import dataclass, field

from turmbau.host.grip import GuestGrip
from turmbau.host.messages import Extra

_MOST_NOTICES = 8


@dataclass(eq=False)
class Guest:
    language: str = "en"
    is_host: bool = False
    key: str | None = None
    """That of its seat, or of the one that it has left."""
    is_window: bool = False
    """The window plays through the game's own commands, and takes the host's key for its seat's."""
    replaced: bool = False
    """Whether it has had to make way: for a newer screen with the same key, or for the host."""
    resting: bool = False
    """Whether its page is out of sight."""
    grip: GuestGrip | None = None
    shows: frozenset[Extra] = frozenset()
    notices: deque[str] = field(default_factory=lambda: deque(maxlen=_MOST_NOTICES))
    """Refusals and the like, until they are sent."""
