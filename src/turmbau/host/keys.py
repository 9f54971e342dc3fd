"""The secrets that let a guest in, and back to their seat."""

import secrets

_KEY_BYTES = 16


def new_key() -> str:
    return secrets.token_urlsafe(_KEY_BYTES)


def is_same_key(given: str | None, key: str | None) -> bool:
    """In a time that does not tell how much of it was right."""
    return bool(given and key and secrets.compare_digest(given.encode(errors="replace"), key.encode()))
