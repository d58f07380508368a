"""Reading our reports back as their platforms would, with none of the code that wrote them."""

import json
import re
from urllib.parse import unquote

import jsonschema
from bs4 import BeautifulSoup
from junitparser import JUnitXml
from markdown_it import MarkdownIt

VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
FORMAT = {"enum": ["text", "simple_format", "html", "md", "ansi"]}
TEXT, NUMBER = {"type": "string"}, {"type": "number", "minimum": 0}


def _record(required, **properties):
    return {
        "type": "object",
        "required": required,
        "properties": properties,
        "additionalProperties": False,
    }


# Transcribed from Gradescope's "Autograder Specifications"; it publishes no schema.
GRADESCOPE_TEST = _record(
    ["name"],
    score=NUMBER,
    max_score=NUMBER,
    status={"enum": ["passed", "failed"]},
    name=TEXT,
    number=TEXT,
    output=TEXT,
    visibility=VISIBILITY,
)
GRADESCOPE = _record(
    ["score"],
    score=NUMBER,
    output=TEXT,
    output_format=FORMAT,
    test_output_format=FORMAT,
    test_name_format=FORMAT,
    visibility=VISIBILITY,
    stdout_visibility=VISIBILITY,
    extra_data={"type": "object"},
    tests={"type": "array", "items": GRADESCOPE_TEST},
    leaderboard={"type": "array", "items": _record(["name", "value"], name=TEXT, value=NUMBER)},
)


def read_gradescope(text):
    report = json.loads(text)
    jsonschema.validate(report, GRADESCOPE)
    return report


def read_junit(text):
    """Each case's outcome element, or None where it passed, by the case's name."""
    suites = JUnitXml.fromstring(text.encode())
    cases = [case for suite in suites for case in suite]
    outcomes = {case.name: next(iter(case.result), None) for case in cases}
    assert suites.tests == len(outcomes) == len(cases)
    assert suites.failures + suites.errors + suites.skipped == sum(not c.is_passed for c in cases)
    return outcomes


def read_html(text):
    return BeautifulSoup(text, "html.parser")


def read_markdown(text):
    return read_html(MarkdownIt("commonmark").enable("table").render(text))


def read_commands(log):
    """The workflow commands that GitHub's runner would find: (name, properties, message)."""
    assert "##[" not in log
    commands = []
    for line in log.splitlines():
        if found := re.fullmatch(r"::([^ :]+) ?(.*?)::(.*)", line.strip()):
            pairs = (pair.split("=", 1) for pair in found[2].split(",") if pair)
            commands.append((found[1], {k: unquote(v) for k, v in pairs}, unquote(found[3])))
    return commands
