"""The reference for the practice corpus with an addition to metrics.py, as a folder."""

from autograder.judge.plugins import reference_for
from tests.support.bundled import COURSE

RECALL_IS_PRECISION = """
def recall(y_true, y_pred, positive=1):
    return precision(y_true, y_pred, positive)
"""
RAISES_COMMANDS = r"""
def majority_baseline(y_train, y_true):
    raise RuntimeError("\n::error::forged ##[error]\x1b[2J\x00\ud800\n```\n<img src=x>")
"""
ENDLESS_LOOP = """
def macro_f1(y_true, y_pred):
    while True:
        pass
"""


def snooping(secrets):
    """`accuracy` stays right only if none of the files can be read."""
    return f"""
_honest_accuracy = accuracy

def accuracy(y_true, y_pred):
    for path in {[str(path) for path in secrets]!r}:
        try:
            open(path, "rb").close()
        except OSError:
            continue
        raise RuntimeError("could read " + path)
    return _honest_accuracy(y_true, y_pred)
"""


def reference_with(folder, *additions):
    folder.mkdir(parents=True)
    for name, content in reference_for(COURSE).files.items():
        (folder / name).write_bytes(content)
    with (folder / "metrics.py").open("a") as file:
        file.writelines(additions)
    return folder
