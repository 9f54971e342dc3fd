"""What goes to one page: only what has changed, and never more than it can keep up with."""

import msgspec

from turmbau.host.guest import Guest
from turmbau.host.limits import MOST_UNSEEN_UPDATES
from turmbau.host.screens.screens import Screen


class Feed:
    """Nothing queues up for a slow page. It skips the states that it has missed, so it costs the others nothing."""

    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        self.latest: Screen = {}
        self._sent: Screen = {}
        self._updates = self._seen = 0

    def note_seen(self, update: int) -> None:
        self._seen = max(self._seen, min(update, self._updates))

    def next_update(self, even_if_empty: bool = False) -> bytes | None:
        """A section that is gone is null."""
        if self._updates - self._seen >= MOST_UNSEEN_UPDATES:
            return None
        latest, sent, notices = self.latest, self._sent, self.guest.notices
        changes: dict[str, msgspec.Raw | None] = dict.fromkeys(sent.keys() - latest.keys())
        changes |= {name: msgspec.Raw(section) for name, section in latest.items() if sent.get(name) != section}
        if not (changes or notices or even_if_empty):
            return None
        self._sent, self._updates = latest, self._updates + 1
        told = [notices.popleft() for _ in range(len(notices))]
        return msgspec.json.encode({"update": self._updates, "changes": changes} | ({"notices": told} if told else {}))
