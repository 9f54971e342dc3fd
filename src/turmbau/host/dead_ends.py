"""What a guest reads where the game's page cannot be shown."""

import re
from base64 import b64encode
from hashlib import sha256
from html import escape

from turmbau.base.language import LANGUAGES, marked, speaking, tr

_STYLE = (
    "body{max-width:26em;margin:18vh auto 0;padding:0 20px;background:#26221f;color:#f0e9df;"
    "font:18px/1.4 system-ui,sans-serif}h1,a{color:#e0a83c}"
)
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'; "
    "frame-ancestors 'none'"
)
_WHILE_STARTING = {
    "loading": marked("Loading the game…"),
    "stuck": marked("The game has not loaded yet. Check that you are in the host’s Wi-Fi. This page keeps trying."),
    "old": marked(
        "This browser is too old for the game. Update it, or open the link in another: "
        "it needs Safari 15.4, Chrome 98 or Firefox 98, or a later one."
    ),
}


def wrong_link_page(accept_language: str) -> str:
    """It stands alone, since nothing else is served to whoever has no key."""
    code = next((code for code in re.findall(r"(?:^|,)\s*(\w\w)", accept_language.lower()) if code in LANGUAGES), "en")
    with speaking(code):
        told = tr("This link is not valid. Ask the host for the present one.")
        advice = tr("It may have been cut short, or be from an earlier evening. Scanning the host’s code is safest.")
    return (
        f'<!doctype html><html lang="{code}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>turmbau</title><style>{_STYLE}</style><h1>turmbau</h1><p>{escape(told)}</p><p>{escape(advice)}</p>"
    )


def starting_lines() -> str:
    """They come with the page itself, in every language, so that boot.js can show one when nothing else loads."""
    lines = []
    for code in LANGUAGES:
        with speaking(code):
            for when, text in _WHILE_STARTING.items():
                lines.append(f'<p lang="{code}" data-when="{when}" hidden>{escape(tr(text))}</p>')
    return "".join(lines)
