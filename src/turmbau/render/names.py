"""Names for the parts of an exported model."""

from collections.abc import Container


def free_name(wanted: str, taken: Container[str]) -> str:
    while wanted in taken:
        wanted += "_"
    return wanted
