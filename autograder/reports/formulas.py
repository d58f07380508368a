"""A formula as MathML, which needs no script or font. KaTeX writes it, in an embedded engine."""

import json
import re
import threading
import unicodedata
from contextlib import suppress
from functools import lru_cache
from importlib import metadata
from pathlib import Path

import quickjs
from markupsafe import escape

from autograder.text import printable

MAX_CHARACTERS = 2000
_MEGABYTES = 64
# Without `trust`, KaTeX writes no link, picture or style of the student's.
_TYPESET = """(source, displayMode) => JSON.stringify(katex.renderToString(source, {
    displayMode, output: "mathml", strict: "ignore", maxSize: 20, maxExpand: 200,
    macros: {"\\\\mbox": "\\\\text", "\\\\label": "\\\\@firstoftwo{}"},
})).normalize()"""  # The engine hands over only a flat string of valid text.
_STYLED = re.compile(r'<(mi|mn|mtext) mathvariant="(?!normal)([\w-]+)">([A-Za-z0-9]+)<')
_DRAWN = re.compile(r"(?s)<annotation .*?</annotation>")
# An engine belongs to the thread that made it.
_own = threading.local()


@lru_cache(maxsize=4096)
def typeset(source: str, is_block: bool) -> str:
    """A formula that cannot be typeset is shown as it was typed."""
    if len(source) <= MAX_CHARACTERS:
        with suppress(quickjs.JSException):
            mathml = printable(json.loads(_katex()(source, is_block)))
            return _STYLED.sub(_with_own_letters, _DRAWN.sub("", mathml))
    return f"<code>{escape(source)}</code>"


def _katex() -> quickjs.Object:
    if not hasattr(_own, "katex"):
        script = metadata.distribution("sphinxcontrib-katex").locate_file(
            "sphinxcontrib/katex.min.js"
        )
        _own.engine = quickjs.Context()
        _own.engine.set_memory_limit(_MEGABYTES * 2**20)
        _own.engine.eval(Path(str(script)).read_text(encoding="utf-8"))
        _own.engine.set_time_limit(1)
        _own.katex = _own.engine.eval(_TYPESET)
    return _own.katex


def _with_own_letters(styled: re.Match[str]) -> str:
    """Chrome ignores `mathvariant`. Unicode has letters for bold, script and the like."""
    tag, style = styled[1], styled[2].upper()
    style = re.sub("(BOLD)-", r"\1 ", style)

    def letter(plain: str) -> str:
        name = unicodedata.name(plain).replace("LATIN ", "").replace("LETTER ", "")
        for full_name in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
            with suppress(KeyError):
                return unicodedata.lookup(full_name)
        return plain

    return f"<{tag}>{''.join(map(letter, styled[3]))}<"
