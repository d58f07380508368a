"""A Markdown cell as Jupyter shows it, in HTML that can do nothing and fetch nothing.

The steps are JupyterLab's: take the formulas out, render the Markdown, clean it, and put them back.
"""

import re
import secrets
from collections.abc import Mapping
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from autograder.reports.formulas import MAX_CHARACTERS, typeset
from autograder.text import printable

# Past either of these, formulas are shown as they were typed.
MAX_FORMULAS = 300
MAX_MATHML_CHARACTERS = 200_000

# No formula goes on past an empty line.
_INSIDE = rf"(?:\\.|[^\\\n]|\n(?![ \t]*\n)){{1,{MAX_CHARACTERS}}}?"
_IN_CODE = rf"(?:[^\n]|\n(?![ \t]*\n)){{1,{MAX_CHARACTERS}}}?"
_FORMULA = re.compile(
    rf"""(?<!`)(?P<ticks>`{{1,9}})(?!`){_IN_CODE}(?<!`)(?P=ticks)(?!`)
    | (?P<dollar>\\\\?\$)
    | \$\$(?P<block>{_INSIDE})\$\$ | \\\\\[(?P<block_2>{_INSIDE})\\\\\]
    | (?P<block_3>\\begin\{{(?P<name>[a-z]+\*?)\}}{_INSIDE}\\end\{{(?P=name)\}})
    | \$(?P<inline>{_INSIDE})\$ | \\\\\((?P<inline_2>{_INSIDE})\\\\\)""",
    re.VERBOSE | re.DOTALL,
)
# A formula's number stands in its place, after a mark that no answer can foresee.
_OPEN, _CLOSE = f"\ue000{secrets.token_hex(8)}", "\ue001"
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_NOT_TEXT = re.compile(r"""(?s)(<pre\b.*?</pre>|<code\b.*?</code>|<(?:[^">]|"[^"]*")*>)""")
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=\s]*")
_TAGS = nh3.ALLOWED_TAGS - {"a", "area", "map"} | {"big", "font", "tfoot"}
_ATTRIBUTES = {
    "*": {"style", "align", "dir"},
    "img": {"src", "alt", "width", "height"},
    "font": {"color", "size"},
    "ol": {"start", "type"},
    "details": {"open"},
    **{cell: {"colspan", "rowspan"} for cell in ("td", "th")},
}
# None of these can take an address, or move a box out of its place.
_STYLES = {
    *("color", "background-color", "text-align", "text-decoration", "vertical-align"),
    *("font-family", "font-size", "font-style", "font-weight", "line-height", "white-space"),
    *("border", "border-left", "border-radius", "padding", "width", "max-width"),
}


def rendered(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` gives a data address for each address that the text may use for a picture."""
    pictures, formulas = pictures or {}, list[re.Match[str]]()
    room = MAX_MATHML_CHARACTERS

    def taken_out(found: re.Match[str]) -> str:
        if found["ticks"] or len(formulas) == MAX_FORMULAS:
            return found[0]
        formulas.append(found)
        return f"{_OPEN}{len(formulas) - 1}{_CLOSE}"

    def put_back(html: str, is_text: bool) -> str:
        def formula(place: re.Match[str]) -> str:
            nonlocal room
            found = formulas[int(place[1])]
            shown = _typeset(found) if is_text and room > 0 else str(escape(found[0]))
            room -= len(shown)
            return shown

        return _PLACE.sub(formula, html)

    def own_pictures_only(tag: str, attribute: str, value: str) -> str | None:
        if attribute != "src":
            return value
        return address if _PICTURE.fullmatch(address := pictures.get(value, value)) else None

    markdown = _FORMULA.sub(taken_out, printable(text))
    cleaned = nh3.clean(
        _markdown.render(markdown, {"pictures": pictures}),
        tags=_TAGS,
        clean_content_tags=set(),
        attributes=_ATTRIBUTES,
        attribute_filter=own_pictures_only,
        filter_style_properties=_STYLES,
        url_schemes={"data", "attachment"},
    )
    pieces = enumerate(_NOT_TEXT.split(cleaned))
    return Markup("".join(put_back(piece, is_text=place % 2 == 0) for place, piece in pieces))


def _typeset(found: re.Match[str]) -> str:
    if found["dollar"]:
        return "$"
    block = found["block"] or found["block_2"] or found["block_3"]
    return typeset(block or found["inline"] or found["inline_2"], bool(block))


def _picture(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    address = tokens[index].attrs["src"]
    if _PICTURE.fullmatch(env["pictures"].get(address, address)):
        return renderer.image(tokens, index, options, env)
    return f"<i>[A picture that is not in the notebook: {escape(address[:200])}]</i>"


def _link_end(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """A link is not followed, so its address is spelled out."""
    start = next(tokens[n] for n in range(index, -1, -1) if tokens[n].type == "link_open")
    return "" if start.markup == "autolink" else f" ({escape(start.attrs['href'][:200])})"


def _html(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    """A tag that is not allowed is shown, since `<unk>` may be part of the answer."""

    def shown(tag: re.Match[str]) -> str:
        return tag[0] if tag[1].lower() in {*_TAGS, "a"} else f"&lt;{tag[0][1:]}"

    return re.sub(r"</?([A-Za-z][^\s/<>]*)", shown, tokens[index].content)


_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_markdown.add_render_rule("image", _picture)
_markdown.add_render_rule("link_close", _link_end)
_markdown.add_render_rule("html_inline", _html)
_markdown.add_render_rule("html_block", _html)
