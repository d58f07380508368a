"""Ranks pairs by the code that they share and that the rest of the class does not have."""

import multiprocessing
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from copydetect.utils import filter_code, hashed_kgrams, winnow
from scipy import sparse

from autograder.classroom.similarity.padding import without_padding
from autograder.classroom.similarity.report import Pair, Ranking

Texts = Mapping[str, str]

# In characters, once names are cut to one letter and spaces and comments are gone.
PASSAGE_LENGTH = 12
# Work with fewer passages of its own than this cannot be wholly alike: it is a few short lines.
LEAST_PASSAGES = 150
CLOSEST_KEPT = 2
MAX_PAIRS = 200
MAX_JOBS = 8
# One file of several is alike by chance more often than all the work is.
_ONE_FILE = 0.9
_MOST_FILES = 12
_RARE = 3
_A_WRONG_ANSWER = 0.1
_MOST_WRONG_ANSWERS = 3

_BLOCK = re.compile(r"(?<=\n\n)(?=\S)")


@dataclass(frozen=True)
class _Passages:
    """Of one file: each passage's hash, and the lines on which it starts and ends."""

    hashes: np.ndarray
    first_lines: np.ndarray
    last_lines: np.ndarray

    @classmethod
    def of(cls, text: str) -> "_Passages":
        # The lexer drops leading blank lines, so a line 0 keeps the numbers true.
        text = f"0\n{text.rstrip()}\n"
        bare, removed = filter_code(text, "", language="python")
        hashes, starts = winnow(hashed_kgrams(bare, PASSAGE_LENGTH), 1, remove_duplicates=False)
        places = np.arange(len(bare))
        entries = np.searchsorted(removed[:, 0], places).clip(max=len(removed) - 1)
        places += np.maximum.accumulate(removed[:, 1])[entries]
        line_ends = np.cumsum([len(line) + 1 for line in text.split("\n")])
        lines = np.searchsorted(line_ends, places, side="right").astype(np.int32)
        return cls(hashes.astype(np.int64), lines[starts], lines[starts + PASSAGE_LENGTH - 1])

    def lines_of(self, hashes: np.ndarray) -> list[int]:
        found = np.isin(self.hashes, hashes)
        spans = set(zip(self.first_lines[found], self.last_lines[found], strict=True))
        return sorted({line for first, last in spans for line in range(max(first, 1), last + 1)})


def rank_pairs(
    work: Iterable[tuple[str, Texts]],
    handed_out: Texts,
    wrong_answers: Mapping[str, Collection[str]] | None = None,
) -> Ranking:
    """`work` gives each student's files. A passage counts for less, the more students have it."""
    blocks = {block.strip() for text in handed_out.values() for block in _BLOCK.split(text)}
    # Forked, because copydetect's hashes differ from one interpreter to the next.
    with multiprocessing.get_context("fork").Pool(min(os.cpu_count() or 1, MAX_JOBS)) as pool:
        files = dict(pool.imap(partial(_read, blocks), list(work), chunksize=8))
    students = list(files)
    if len(students) < 2:
        return Ranking(compared=len(students))
    texts = (own for text in handed_out.values() for own in (text, without_padding(text)))
    given = _hashes_in(map(_Passages.of, texts))
    own = [np.setdiff1d(_hashes_in(files[who].values()), given) for who in students]
    shares, telling = _shares(own)
    usuals = {"": _usual(shares)}
    strengths, places = _beyond(shares, usuals[""]), np.zeros(shares.shape, np.int16)
    for name in _common_names(files.values()):
        of_file = (_hashes_in(filter(None, [files[who].get(name)])) for who in students)
        in_file, _ = _shares([np.setdiff1d(hashes, given) for hashes in of_file])
        usuals[name] = _usual(in_file)
        beyond = _ONE_FILE * _beyond(in_file, usuals[name])
        is_more = (beyond > strengths) & (in_file > 0)
        strengths[is_more], shares[is_more] = beyond[is_more], in_file[is_more]
        places[is_more] = len(usuals) - 1
    rare = _rare_wrong_answers([(wrong_answers or {}).get(who, ()) for who in students])
    for (a, b), answers in rare.items():
        strengths[[a, b], [b, a]] += _A_WRONG_ANSWER * min(len(answers), _MOST_WRONG_ANSWERS)
    np.fill_diagonal(strengths, -np.inf)
    closest = np.argsort(-strengths, axis=1, kind="stable")[:, :CLOSEST_KEPT]
    found = {(min(a, b), max(a, b)) for a, row in enumerate(closest) for b in row}
    found = {pair for pair in found if shares[pair] or pair in rare}
    pairs = []
    for a, b in sorted(found, key=lambda pair: (-strengths[pair], pair))[:MAX_PAIRS]:
        shared = np.intersect1d(np.intersect1d(own[a], own[b]), telling, assume_unique=True)
        first, second = (
            {name: lines for name, p in files[students[i]].items() if (lines := p.lines_of(shared))}
            for i in (a, b)
        )
        file = list(usuals)[places[a, b]]
        pairs.append(
            Pair(
                students=(students[a], students[b]),
                share=float(shares[a, b]),
                lines=(first, second),
                file=file,
                usual=usuals[file],
                strength=float(strengths[a, b]),
                wrong_answers=rare.get((a, b), []),
            )
        )
    return Ranking(compared=len(students), usual=usuals[""], pairs=pairs)


def _usual(shares: np.ndarray) -> float:
    return float(np.median(shares.max(axis=1)))


def _beyond(shares: np.ndarray, usual: float) -> np.ndarray:
    """0 at the usual share, and 1 at the same, unless the same is nearly usual."""
    return (shares - usual) / max(1 - usual, 0.25)


def _common_names(work: Collection[Mapping[str, _Passages]]) -> list[str]:
    counts = Counter(name for files in work for name in files)
    names = [name for name, count in counts.most_common(_MOST_FILES) if 2 * count > len(work)]
    return names if len(counts) > 1 else []


def _rare_wrong_answers(answers: list[Collection[str]]) -> dict[tuple[int, int], list[str]]:
    """For each pair, those that hardly anybody else gives."""
    holders, shared = defaultdict(list), defaultdict(list)
    for student, own in enumerate(answers):
        for answer in dict.fromkeys(own):
            holders[answer].append(student)
    for answer, students in holders.items():
        for pair in combinations(students, 2) if len(students) <= _RARE else ():
            shared[pair].append(answer)
    return dict(shared)


def _read(given: set[str], work: tuple[str, Texts]) -> tuple[str, dict[str, _Passages]]:
    """Lexing is nearly all of the time, so untouched blocks of handed-out code are left out."""

    def own(block: str) -> str:
        is_whole = not (block.count('"""') % 2 or block.count("'''") % 2)
        return "\n" * block.count("\n") if is_whole and block.strip() in given else block

    who, texts = work
    bare = ((name, "".join(map(own, _BLOCK.split(text)))) for name, text in texts.items())
    return who, {n: _Passages.of(without_padding(text)) for n, text in bare}


def _hashes_in(files: Iterable[_Passages]) -> np.ndarray:
    return np.unique(np.concatenate([np.empty(0, np.int64), *(file.hashes for file in files)]))


def _shares(own: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """How much of the shorter work each pair shares, by weight; and the passages that counted."""
    size = len(own)
    hashes, columns, holders = np.unique(
        np.concatenate(own), return_inverse=True, return_counts=True
    )
    rows = np.repeat(np.arange(size), [len(passages) for passages in own])
    # What half of the class wrote is the plain way to write it.
    is_telling = holders <= max(size // 2, 3)
    weights = np.log(size / np.maximum(holders - 1, 1)) / np.log(size) * is_telling
    held = sparse.csr_array((np.sqrt(weights[columns]), (rows, columns)), (size, len(hashes)))
    held.eliminate_zeros()
    shared = (held @ held.T).toarray()
    totals = np.maximum(shared.diagonal(), LEAST_PASSAGES)
    np.fill_diagonal(shared, 0)
    return (shared / np.minimum.outer(totals, totals)).round(4), hashes[is_telling]
