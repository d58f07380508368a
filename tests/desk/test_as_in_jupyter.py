"""Thirty awkward, model-written answers: in a real JupyterLab, on the desk and in the feedback."""

import base64
import io
import json
import os
import subprocess
import sys

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect
from tenacity import retry, stop_after_delay, wait_fixed

from autograder.desk.pages.answer_rows import handle_of
from tests.support.bundled import ASSIGNMENT
from tests.support.desk import PHONE
from tests.support.graded_class import FIRST, QUESTIONS, GradedClass, graded, student

TEXTS = [
    r"The accuracy is 0.84$\pm$0.02, or $0.84 \pm 0.02$.",
    "| Model | Score |\n|:--|--:|\n| $P(a|b)$ | 0.5 |\n| kNN | $|x|$ |",
    "$$\\begin{aligned} P &= \\frac{tp}{tp+fp} \\\\ R &= \\frac{tp}{tp+fn} \\end{aligned}$$",
    r"Here $a \not= b$, so $\boxed{k = 1}$ overfits.",
    r"Inline \\(x_1 + x_2\\) and apart \\[ \sum_{i=1}^n x_i \\]",
    r"It costs \\$5, and then \\$6.",
    "<center>In the middle</center>\n\nNot in the middle.",
    'A <span style="color: red; font-weight: bold">red</span> word, and a <font color="blue">blue</font> one.',
    "<!-- a note to myself -->\nThe answer. <!-- another -->",
    r"$a_1 * b_1 + a_2 * b_2$ is *not* the same as $a*b$ and $c*d$.",
    "\\begin{align}\ny &= \\operatorname{argmax}_c n_c \\\\\n&= 1\n\\end{align}",
    r"With $\mathbf{x} \in \mathbb{R}^d$, the loss $\mathcal{L}$ and $\mbox{my words}$ $\text{are fine}$.",
    "Use `$k` and `x$` in code.\n\n```python\nprice = '$5'\n\nother = '$6' # <b>\n```",
    "    indented $code$ here\n\nand $k<n$ but k>0 & k<5.",
    "1. First\n   - nested\n   - list\n2. Second\n\n5. Goes on",
    "A line\nright below, and two spaces  \nbreak it.<br>So does this.",
    "# Big\n## Smaller\n#nospace\n\nUnderlined\n---",
    "> Quoted **bold**\n>> and deeper ~~struck~~",
    "snake_case_name, __dunder__, 2*3*4 and **bold**text.",
    "<table><tr><th colspan=2>Both</th></tr><tr><td>$k=1$</td><td><b>2</b></td></tr></table>",
    "x<sup>2</sup>, H<sub>2</sub>O, <u>under</u>, <mark>marked</mark>, <kbd>Tab</kbd> &rarr; &#945;",
    "$$f(x) = \\begin{cases} 1 & x > 0 \\\\ 0 & \\text{otherwise} \\end{cases}$$",
    "$$\n\\begin{pmatrix} 1 & 0 \\\\\n0 & 1 \\end{pmatrix}\n$$\n\nAlone: 5$\n\nand 6$.",
    "- 因为 $k=1$ 过拟合\n- ممتاز\n- $ spaced + out $",
    '<div class="alert" style="background-color: #fee; padding: 4px">\n\n**In a box** $x^2$\n\n</div>',
]
# Each is the attachment's name, and how the cell spells it.
PICTURES = [
    ("plot%20(1).png", "![plot](attachment:plot%20(1).png)"),
    ("k=1.png", "![k=1.png](attachment:k=1.png)"),
    (
        "Screenshot%20at%209.41%E2%80%AFAM.png",
        "![s](attachment:Screenshot%20at%209.41%E2%80%AFAM.png)",
    ),
    ("图.png", '<img src="attachment:图.png" width="40">'),
    ("image.png", "| a |\n|---|\n| ![image.png](attachment:image.png) |"),
]
# The words outside formulas, with where each formula and each kind of element stands.
SHAPE = """root => {
  const shape = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(".jp-InternalAnchorLink, button")) return "";
    if (node.matches("mjx-container, math")) return node.matches("[display]") ? "[block]" : "[formula]";
    if (node.matches("img")) return `[picture ${node.naturalWidth}]`;
    const inside = [...node.childNodes].map(shape).join("");
    if (node.matches("pre")) return `<pre>${node.textContent}</pre>`;
    const colour = node.matches("[style*=color], [color]") ? getComputedStyle(node).color.replace(/rgba?.(0, 0, 0|31, 35, 40).*/, "") : "";
    return node.matches("span, div") && !colour ? inside : `<${node.localName.replace(/^s$/, "del")}${colour}>${inside}</>`;
  };
  return [...root.childNodes].map(shape).join("").replace(/\\s+/g, "");
}"""


def picture(width):
    Image.new("RGB", (width, 20), "teal").save(file := io.BytesIO(), "PNG")
    return {"image/png": base64.b64encode(file.getvalue()).decode()}


def cell(source, **fields):
    return nbformat.v4.new_markdown_cell(source, **fields)


CELLS = [cell(text) for text in TEXTS]
CELLS += [cell(text, attachments={name: picture(60)}) for name, text in PICTURES]


def handed_in(number, *cells):
    first = {**cells[0], "id": QUESTIONS[0].cell_id}
    notebook = nbformat.writes(
        nbformat.v4.new_notebook(cells=nbformat.from_dict([first, *cells[1:]]))
    )
    return student(number), graded(answer=first["source"]), {ASSIGNMENT.notebook: notebook}


def answer_page(who):
    return f"/mark/{FIRST}/answers/{handle_of(FIRST, who)}"


@pytest.fixture
def jupyter(tmp_path, browser):
    """Each cell, as JupyterLab has drawn it."""
    (home := tmp_path / "lab").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=CELLS), home / "answers.ipynb")
    (settings := home / "settings/@jupyterlab/notebook-extension").mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    folders = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    places = dict.fromkeys(folders, str(home)) | {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--ServerApp.token=t"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", *options]

    @retry(stop=stop_after_delay(120), wait=wait_fixed(0.3))
    def address():
        return json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]

    with subprocess.Popen(command, cwd=home, env=os.environ | places) as server:
        try:
            page = browser.new_page(viewport={"width": 1000, "height": 5000})
            retry(stop=stop_after_delay(60), wait=wait_fixed(0.3))(page.goto)(
                f"{address()}lab/tree/answers.ipynb?token=t"
            )
            drawn = page.locator(".jp-MarkdownOutput")
            expect(drawn).to_have_count(len(CELLS), timeout=120_000)
            expect(drawn.nth(len(TEXTS) - 1).locator("mjx-container")).to_have_count(1)
            yield drawn.all()
            page.close()
        finally:
            server.terminate()


def test_the_desk_and_the_feedback_show_what_jupyter_shows(tmp_path, jupyter, visit, browser):
    room = GradedClass(tmp_path, [handed_in(n, own) for n, own in enumerate(CELLS)])
    room.run("marks", room.type_marks({who: {"mark": "1"} for who in room.students}))
    desk = visit(room.out)
    without_scripts = browser.new_page(java_script_enabled=False, viewport=PHONE)
    shown = {}
    for who, theirs in zip(room.students, jupyter, strict=True):
        desk.goto(answer_page(who))
        without_scripts.goto((room.out / f"students/{who}/feedback.html").as_uri())
        ours = (
            desk.locator("#answer .prose"),
            without_scripts.locator(".marking > blockquote > .prose"),
        )
        shown[who] = [place.evaluate(SHAPE) for place in (theirs, *ours)]
        assert without_scripts.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert {who: shapes for who, shapes in shown.items() if len(set(shapes)) > 1} == {}


def test_two_cells_keep_their_own_pictures_and_a_new_picture_comes_back(tmp_path, visit):
    def with_pictures(*widths):
        text = "![image.png](attachment:image.png)"
        return handed_in(1, *(cell(text, attachments={"image.png": picture(w)}) for w in widths))

    room = GradedClass(tmp_path, [with_pictures(30, 50)])
    room.run("marks", room.type_marks({"student01": {"mark": "2"}}))
    page = visit(room.out)
    page.goto(answer_page("student01"))
    assert page.locator("#answer .prose").evaluate(SHAPE).count("[picture") == 2
    assert page.locator("#answer img").last.evaluate("own => own.naturalWidth") == 50
    room.regrade([with_pictures(30, 51)])
    page.goto(f"/mark/{FIRST}/next")
    expect(page.locator("article")).to_contain_text("changed after it was marked 2 / 2")


def test_no_answer_covers_the_page_or_defines_anothers_formula(tmp_path, visit):
    cover = "position: fixed; inset: 0; width: 900vw; padding: 900px; background-color: red"
    texts = [f'<div style="{cover}">x</div> $\\gdef\\k{{9}} \\rule{{999em}}{{999em}}$', "$\\k$"]
    page = visit(GradedClass(tmp_path, [handed_in(n, cell(t)) for n, t in enumerate(texts)]).out)
    page.goto(answer_page("student00"))
    page.get_by_role("button", name="Full").click(timeout=5000)
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    page.goto(answer_page("student01"))
    expect(page.locator("#answer code")).to_have_text("\\k")
