"""A film and its player as one HTML file, which asks for nothing else and is allowed to ask for nothing."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

import msgspec

from turmbau.base.language import catalogue, language, speaking, tr
from turmbau.base.resources import asset
from turmbau.render.for_browsers import drawing_kit, markings_png, wood_jpeg

_PAGE = asset("page")
_ALONE = _PAGE / "viewer" / "alone"
"""Its modules stand in for the page's own of the same name, which need a host."""
_STYLES = ("basics.css", "viewer/player.css")
_NO_FILM = "<!-- film -->"  # extras/saving.js fills it in too
_WOOD_SHRUNK_BY = 2
_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function) (\w+))", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://.*|/\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)  # only such as fill their lines
_INDENT = re.compile(r"^\s+", re.MULTILINE)


def page_with(film: bytes) -> bytes:
    """In the present language."""
    return blank_page(language()).replace(_NO_FILM, _as_data(film), 1).encode()


@cache
def blank_page(code: str) -> str:
    script = _script()
    style = _compact("".join((_PAGE / name).read_text("utf-8") for name in _STYLES))
    kit = drawing_kit()
    drawn_with = {"light.glsl", *re.findall(r'"(\w+)"', script)}
    shaders = kit["shaders"]
    assert isinstance(shaders, dict)
    kit["shaders"] = {name: source for name, source in shaders.items() if {name, Path(name).stem} & drawn_with}
    given = {
        "kit": kit,
        "wood": f"data:image/jpeg;base64,{_base64(wood_jpeg(_WOOD_SHRUNK_BY))}",
        "markings": f"data:image/png;base64,{_base64(markings_png())}",
        "words": {text: told for text, told in catalogue(code).items() if f'"{text}"' in script},
    }
    with speaking(code):
        unstarted = tr("This file needs a browser with JavaScript. If this is a preview, open the file in a browser.")
    parts = {
        "unstarted": escape(unstarted),
        "language": code,
        "script_hash": _hash(script),
        "style_hash": _hash(style),
        "style": style,
        "given": _as_data(msgspec.json.encode(given)),
        "film": _NO_FILM,
        "script": script,
    }
    return (_ALONE / "page.txt").read_text("utf-8").format(**parts)


def _as_data(json: bytes) -> str:
    """Inside a script element, only a "<" can begin markup."""
    return json.decode().replace("<", "\\u003c")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _hash(text: str) -> str:
    return f"sha256-{_base64(sha256(text.encode()).digest())}"


def _compact(source: str) -> str:
    return _INDENT.sub("", _COMMENT.sub("", source))


def _script() -> str:
    """The player's modules as one, each in a scope of its own. From a file, a browser imports nothing.

    esbuild would do this for any module, but it would be a compiled dependency for the sake of a dozen plain ones.
    """
    names: dict[Path, str] = {}
    modules: list[str] = []

    def bundled(path: Path) -> str:
        if path.parent == _PAGE and (_ALONE / path.name).exists():
            path = _ALONE / path.name
        if path not in names:

            def imported(found: re.Match[str]) -> str:
                module = bundled((path.parent / found[2]).resolve())
                return f"const {{{found[1].replace(' as ', ': ')}}} = {module};\n"

            source = _IMPORT.sub(imported, _compact(path.read_text("utf-8")))
            exported, source = ", ".join(_EXPORT.findall(source)), _EXPORT.sub("", source)
            names[path] = f"module{len(names)}"
            modules.append(f"const {names[path]} = await (async () => {{\n{source}return {{{exported}}};\n}})();\n")
        return names[path]

    bundled(_ALONE / "start.js")
    return "".join(modules)
