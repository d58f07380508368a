"""Copies of a solution, disguised as a student might, for measuring the ranking of similar code."""

import ast
import builtins
import random

from autograder.classroom.similarity.texts import code_in
from autograder.course import practice_course
from autograder.submission import Submission


def code_of(folder):
    files = Submission.from_course_folder(folder).files
    return {name: text for name, text in code_in(files).items() if name.endswith(".py")}


def sample_solutions():
    folders = practice_course().assignment.folders
    own = [folders.reference, *folders.alternatives.glob("*/")]
    own += folders.alternatives.parent.glob("natural/*/*/")
    return {folder.name: code_of(folder) for folder in sorted(own)}


def _functions(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def rename(tree, draw):
    """Every variable gets a new name. Unparsing also drops comments and changes the layout."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    arguments = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    own = {n.id for n in names if isinstance(n.ctx, ast.Store)} - arguments - set(dir(builtins))
    new = {name: f"value_{draw.randrange(10**6)}" for name in sorted(own)}
    for node in names:
        node.id = new.get(node.id, node.id)


def reorder(tree, draw):
    """The functions are shuffled, and lose their docstrings and annotations."""
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    draw.shuffle(functions)
    tree.body = [node for node in tree.body if node not in functions] + functions
    for function in _functions(tree):
        function.body = function.body[bool(ast.get_docstring(function)) :] or [ast.Pass()]
        function.returns = None
        for argument in function.args.args:
            argument.annotation = None


def pad(tree, draw):
    """An idle statement before every second one, and each result goes through a variable."""
    for function in _functions(tree):
        body = []
        for statement in function.body:
            if draw.random() < 0.5:
                body += ast.parse(f"unused = {draw.randrange(100)}").body
            if isinstance(statement, ast.Return) and statement.value:
                body += ast.parse(f"answer = {ast.unparse(statement.value)}\nreturn answer").body
            else:
                body.append(statement)
        function.body = body


DISGUISES = {
    "renamed": [rename],
    "renamed and reordered": [rename, reorder],
    "renamed, reordered and padded": [rename, reorder, pad],
}


def disguised(code, steps, seed=0):
    draw, copy = random.Random(seed), {}
    for name, text in code.items():
        tree = ast.parse(text)
        for step in steps:
            step(tree, draw)
        copy[name] = ast.unparse(tree) + "\n"
    return copy
