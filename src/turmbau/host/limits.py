"""What a guest may ask of the host. docs/hosting.md states these."""

MOST_MESSAGE_BYTES = 2048
MESSAGES_A_SECOND = 100  # a page sends at most 40
MOST_MESSAGES_AT_ONCE = 200
MOST_WATCHERS = 24
"""A guest who has a seat's key, or the host's, always gets in."""
MOST_UNGREETED = 32
"""WebSockets that have not said hello yet. The oldest makes way for a new one."""
MOST_STRANGERS = 64
"""Connections that have not shown the link's key yet. The oldest makes way for a new one."""
MOST_CONNECTIONS = 256
MOST_SILENCE_S = 10.0
"""For showing the key, and then for saying hello."""
MOST_UNSEEN_UPDATES = 24
"""A guest that is this far behind gets no more, and then only the latest state."""
MOST_ABSENCE_S = 7.5
"""A page that has given no sign of life for so long has gone."""
MOST_POST_BYTES = 2**16
"""Of the messages that a page without a WebSocket sends in one request."""
