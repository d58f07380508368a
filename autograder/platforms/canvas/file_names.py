"""Canvas's "Download Submissions": files named `name[_LATE]_user_attachment_file`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.common.uploads.file_texts import plain_name
from autograder.common.uploads.file_tree import File, Node, folder_of
from autograder.platforms.naming import Naming
from autograder.platforms.records import Student, Upload

ANONYMOUS = "anon"
_FILE = r"_(?:(?P<attachment>\d{1,30})_(?P<file>.+)|(?:text|link)\.html)"
_AFTER_NAME = re.compile(rf"(?P<late>_LATE)?_(?P<id>\d{{1,30}}){_FILE}", re.S)
_ANONYMOUS_NAME = re.compile(rf"(?P<late>LATE_)?{ANONYMOUS}_(?P<id>[^_]+){_FILE}", re.S)
_NUMBER_IN_A_NAME = re.compile(r"\d\d?|(19|20)\d\d")


@dataclass(frozen=True)
class Reading:
    """One way to read a file's name. A group's name, and a student's own, may hold numbers too."""

    name: str
    user: str
    attachment: str
    file: str
    late: bool


def readings_of(text: str) -> list[Reading]:
    """With the shortest name first."""
    if found := _ANONYMOUS_NAME.fullmatch(text):
        matches = [(ANONYMOUS, found)]
    else:
        starts = (m.start() for m in re.finditer(r"(?<=.)(?<!_LATE)_", text, re.S))
        matches = [(text[:n], m) for n in starts if (m := _AFTER_NAME.fullmatch(text, n))]
    return [
        Reading(name, m["id"], m["attachment"] or "", m["file"] or "", bool(m["late"]))
        for name, m in matches
    ]


def read_names(nodes: Sequence[Node]) -> list[tuple[Node, Reading]]:
    """Each name's likeliest reading, judged by the rest of the download."""
    options = [(node, found) for node in nodes if (found := readings_of(node.name))]
    certain = [found[0] for _, found in options if len(found) == 1]
    owners = {reading.user: reading.name for reading in certain}
    known = sorted(int(reading.attachment) for reading in certain if reading.attachment)
    uses = Counter(
        (reading.user, reading.attachment)
        for node, found in options
        for reading in found
        if isinstance(node, File)
    )

    def fits(reading: Reading) -> bool:
        if owners.get(reading.user, reading.name) != reading.name:
            return False
        if reading.late or not reading.attachment:
            return True
        if uses[reading.user, reading.attachment] > 1:
            return False
        # Canvas numbers all files in one sequence, so one assignment's lie close together.
        number = int(reading.attachment)
        if known:
            return known[0] / 2 <= number <= known[-1] * 2
        before = map(int, [reading.user, *re.findall(r"_(\d{1,30})", reading.name)])
        return number > max(before) and not _NUMBER_IN_A_NAME.fullmatch(reading.user)

    return [
        (node, found[0] if len(found) == 1 else next(filter(fits, found), found[0]))
        for node, found in options
    ]


def looks_like_canvas(nodes: Sequence[Node]) -> bool:
    """In `student01_2026_03_hw.zip` and `student02_2026_03_hw.zip`, 2026 is nobody's id."""
    named = read_names(nodes)
    people = {(reading.user, reading.name) for _, reading in named}
    attachments = {reading.attachment or node.name for node, reading in named}
    return len(dict(people)) >= 0.75 * len(people) and len(attachments) >= 0.5 * len(named)


def uploads_in(nodes: Sequence[Node]) -> list[Upload]:
    by_user = defaultdict(list)
    for node, reading in read_names(nodes):
        by_user[reading.user].append((node, reading))
    return [_upload(pieces) for pieces in by_user.values()]


def _upload(pieces: list[tuple[Node, Reading]]) -> Upload:
    pieces.sort(key=lambda piece: int(piece[1].attachment or 0), reverse=True)
    later_copies: Counter[str] = Counter()
    nodes = []
    for node, reading in pieces:
        name = plain_name(reading.file)
        nodes.append(replace(node, name=reading.file, age=later_copies[name]) if name else node)
        later_copies[name] += 1
    latest_node, latest = pieces[0]
    files = [reading for _, reading in pieces if reading.attachment] or [latest]
    # A folder is a zip that staff unpacked, and has lost its ending.
    folders_first = sorted(pieces, key=lambda piece: isinstance(piece[0], File))
    student = Student(
        id=f"{latest.name}_{latest.user}",
        name=latest.name,
        platform="canvas",
        platform_id=latest.user,
        upload_name=latest_node.name,
        late=any(reading.late for reading in files),
        attachments={r.attachment: r.file for _, r in folders_first if r.attachment},
    )
    return Upload(student, folder_of(nodes))


def _parse(node: Node) -> re.Match[str] | None:
    return re.fullmatch("(?P<id>.+)", node.name, re.S) if readings_of(node.name) else None


NAMING = Naming(_parse, lambda found: uploads_in([p.node for ps in found.values() for p in ps]))
