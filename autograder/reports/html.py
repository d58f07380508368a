"""feedback.html: one self-contained page for the student."""

import re
from collections.abc import Mapping, Sequence

import jinja2
from markupsafe import Markup, escape

from autograder.reports import outline
from autograder.reports.causes import causes
from autograder.results import Result
from autograder.text import out_of, points, printable


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _with_code(text: str) -> Markup:
    """Show `names` as code. The text is escaped first, so this is the only markup in it."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _prose(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    from autograder.reports import prose  # Only a marked answer needs it.

    return prose.rendered(text, pictures)


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.reports"),
    autoescape=True,
    auto_reload=False,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(with_code=_with_code, prose=_prose)
templates.globals.update(outline=outline, causes_of=causes, out_of=out_of, points=points)


def feedback_page(result: Result, staff_lines: Sequence[str] = ()) -> str:
    """`staff_lines` stand under the total, to explain a late penalty or an override."""
    page = templates.get_template("feedback.html")
    return page.render(result=result, staff_lines=staff_lines)
