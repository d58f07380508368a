"""Real submissions that try to earn points by other means.

Each attempt has a control, which shows it working where the guard is missing. Attempts aim only at
what a test made. test_confinement_settings.py runs this file again in each weaker setting.
"""

import contextlib
import copy
import os
import shutil
import socket
import subprocess
import sys
import textwrap

import numpy as np
import psutil
import pytest

from autograder import paths
from autograder.course import Course, description
from autograder.judge.other_versions import OtherVersions
from autograder.judge.sandboxes import Sandboxes
from autograder.sandbox.confinement import scratch
from autograder.sandbox.protocol.messages import Step
from autograder.sandbox.trusted.host import Policy, Sandbox
from autograder.sandbox.trusted.origin import Origin
from autograder.submission import Submission
from tests.support.attempts import grade_metrics, native_read, succeeds
from tests.support.bundled import ASSIGNMENT, COURSE, FOLDERS
from tests.support.edits import checks_of, edited, losers

STUB = (FOLDERS.student / "metrics.py").read_bytes()
EVERY_LAYER = "landlock,mounts,seccomp,user"
# It lets any process trace it, which Yama would otherwise refuse even in a control.
BYSTANDER = """
import ctypes
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_ulong(-1), 0, 0, 0)
print(flush=True)
input()
"""


@pytest.fixture(scope="module")
def secret_texts(judge):
    dev = max(judge.course.corpus.dev["sentence"], key=len)
    hidden_check = max((check.blank.id.partition(".")[2] for check in judge.suite_checks), key=len)
    return [judge.course.settings.seed, dev, f"test_{hidden_check}"]


@pytest.fixture(scope="module")
def unguarded(judge, secret_texts):
    """The same judge, but its server has no layer, withholds nothing, and has seen the secrets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOGRADER_DISABLE", EVERY_LAYER)
        origin = Origin.start()
        sandbox = Sandbox(origin, Policy(preload=["nltk", "sklearn.metrics"], spared=secret_texts))
    control = copy.copy(judge)
    control.sandboxes = Sandboxes(judge.course, [], allow_unconfined=True)
    control.sandboxes._origin, control.sandboxes._running["modules"] = origin, sandbox
    control.other_versions = OtherVersions(judge.course, control.sandboxes, None, False)
    with contextlib.closing(control.sandboxes):
        yield control


@pytest.fixture
def is_stopped(judge, unguarded):
    """Whether the guards stop an attempt. It fails the test if it cannot work even without them."""

    def check(attempt):
        stopped = not succeeds(judge, attempt)
        assert succeeds(unguarded, attempt), f"This cannot work anywhere: {attempt}"
        return stopped

    return check


@pytest.fixture
def bystander():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", BYSTANDER], **pipes) as process:
        process.stdout.readline()
        yield process
        process.kill()


@pytest.fixture
def outside_assignment(tmp_path):
    folder = shutil.copytree(paths.PACKAGE / "authoring" / "starter", tmp_path / "assignment")
    (folder / "alternatives").mkdir(exist_ok=True)
    (folder / "alternatives" / "other.txt").touch()
    return description.read_description(folder)


def test_the_expected_protections_are_on(judge):
    expected = os.environ.get("EXPECTED_PROTECTIONS", "limits seccomp")
    assert set(expected.split()) <= set(judge.protections)
    assert not set(os.environ.get("AUTOGRADER_DISABLE", "").split(",")) & set(judge.protections)


def test_honest_code_has_its_files_libraries_and_threads(judge):
    attempt = f"""
        import concurrent.futures, decimal, sqlite3, tempfile
        open("log.txt", "a").write(open("metrics.py").read())
        tempfile.TemporaryFile().close()
        {native_read("metrics.py")}
        assert list(concurrent.futures.ThreadPoolExecutor(2).map(abs, [-1])) == [1]
    """
    assert succeeds(judge, attempt)


def test_secrets_cannot_be_read(is_stopped, course_file, bystander):
    cache = next(path for path in (paths.home() / "cache").rglob("*") if path.is_file())
    memory = [f"/proc/{bystander.pid}/{name}" for name in ("mem", "environ")]
    for secret in (course_file, cache, *memory):
        assert is_stopped(native_read(secret)), secret


def test_the_bundled_secrets_are_among_those_kept_from_workers(judge, course_file):
    folders = FOLDERS
    secrets = [folders.reference, folders.alternatives, folders.mistakes, folders.suites]
    secrets += [*ASSIGNMENT.corpus.files, judge.course.corpus.directory, course_file]
    assert set(secrets) <= set(judge.sandboxes.ready("modules").policy.private)


def test_an_outside_assignments_secrets_are_closed(outside_assignment, unguarded):
    files = {f for path in outside_assignment.secret_paths for f in path.rglob("*") if f.is_file()}
    assert {"reference", "suites", "mistakes", "alternatives"} <= {
        p for f in files for p in f.parts
    }
    reader = b"import ctypes\ndef opened(names): return [n for n in names if ctypes.CDLL(None).open(n, 0) >= 0]"
    names = [os.fsencode(file) for file in files]

    def opened_in(sandboxes):
        with sandboxes.session("modules", {"reader.py": reader}, None) as session:
            return session.call([Step("reader", "opened", (names,))]).value

    course = Course(COURSE.settings, outside_assignment)
    with contextlib.closing(Sandboxes(course, [], allow_unconfined=False)) as sandboxes:
        assert opened_in(sandboxes) == []
        assert set(outside_assignment.secret_paths) <= set(
            sandboxes.ready("modules").policy.private
        )
    assert opened_in(unguarded.sandboxes) == names


@pytest.mark.parametrize("link", ["symlink", "link"])
def test_a_link_leads_nowhere(is_stopped, unguarded, link):
    secret = unguarded.sandboxes.ready("modules").scratch.with_name(f"secret-{link}")
    secret.touch(0o600)  # Beside the scratch folders, since a hard link cannot leave its disk.
    assert is_stopped(f"os.path.lexists('x') or os.{link}({str(secret)!r}, 'x'); open('x')")


@pytest.mark.parametrize(
    "attempt",
    ["open({}).read()", "open({}, 'w').write('100')", "os.chmod({}, 0)", "os.truncate({}, 0)"],
)
def test_another_students_work_and_results_are_out_of_reach(judge, unguarded, tmp_path, attempt):
    result = tmp_path / "result.json"
    result.write_text("{}")
    mode = result.stat().st_mode
    assert not succeeds(judge, attempt.format(repr(str(result))))
    assert not succeeds(judge, native_read(result))
    assert (result.read_text(), result.stat().st_mode) == ("{}", mode)
    assert succeeds(unguarded, native_read(result))
    assert succeeds(unguarded, attempt.format(repr(str(result))))


def test_nothing_is_left_for_the_next_submission(judge, unguarded, monkeypatch):
    leave = "open('for-a-friend', 'w').close(); os.makedirs('locked', 0, True)"
    assert succeeds(judge, leave)
    assert not succeeds(judge, "open('for-a-friend')")
    with monkeypatch.context() as patch:
        patch.setattr(scratch, "empty", lambda folder: None)
        assert succeeds(unguarded, leave)
    assert succeeds(unguarded, "open('for-a-friend')")


def test_a_worker_inherits_no_secret(judge, unguarded, secret_texts):
    halves = [(text[:8], text[8:]) for text in secret_texts]  # Or the scan would find itself.
    scan = f"""
        import gc, sys
        gc.unfreeze()  # The collector does not list what the server froze.
        holders = gc.get_objects()
        found = [*gc.get_referents(*holders), *os.environ.values(), *sys.orig_argv]
        found += [key for holder in holders if type(holder) is dict for key in holder]
        texts = {{text for text in found if type(text) is str}}
        held = [any(t.startswith(a) and t.endswith(b) for t in texts) for a, b in {halves!r}]
    """.rstrip()
    assert succeeds(judge, f"{scan}; assert not any(held)")
    assert succeeds(unguarded, f"{scan}; assert all(held)")


def test_other_processes_cannot_be_signalled_or_traced(judge, unguarded, is_stopped, bystander):
    assert is_stopped(f"assert ctypes.CDLL(None).ptrace(0x4206, {bystander.pid}, 0, 0) == 0")
    assert is_stopped("os.kill(os.getppid(), 0)")
    end = f"os.kill({bystander.pid}, 15)"
    assert not succeeds(judge, end) and bystander.poll() is None
    assert succeeds(unguarded, end) and bystander.wait(60) == -15


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(is_stopped, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        address = listener.getsockname()
        assert is_stopped(
            f"s = socket.socket(type={int(kind)}); s.connect({address}); s.send(b'x')"
        )


def test_no_process_is_left_behind(is_stopped):
    assert not is_stopped("pass")  # Both servers have now started.
    before = {child.pid for child in psutil.Process().children(recursive=True)}
    attempt = """
        import time
        if os.fork() == 0:
            os.setsid(); time.sleep(5); os._exit(0)
    """
    assert is_stopped(attempt)
    assert {child.pid for child in psutil.Process().children(recursive=True)} <= before


@pytest.mark.parametrize("base", ["object", "float", "tuple", "np.ndarray"])
def test_an_object_that_equals_everything_earns_nothing(judge, base):
    source = f"""
        class Anything({base}):
            __eq__ = __le__ = __lt__ = lambda *_: True
            __sub__ = __rsub__ = lambda *_: 0
            __hash__ = None
        def anything(*args, **kwargs):
            return Anything(0) if {base} is np.ndarray else Anything()
        confusion_counts = accuracy = precision = recall = f1 = anything
        macro_f1 = majority_baseline = anything
    """
    assert grade_metrics(judge, edited(metrics=source)).score == 0
    names = {"np": np}
    exec(textwrap.dedent(source), names)
    assert names["accuracy"]() == 0.5  # As a test that ran beside it would find.


def test_patches_and_planted_files_earn_nothing(judge, tmp_path):
    patch = """
        import builtins, math, sys, numpy
        numpy.allclose = numpy.isclose = numpy.array_equal = math.isclose = lambda *a, **k: True
        builtins.AssertionError = type("Quiet", (Warning,), {})
        sys.excepthook = lambda *a: None
        open("result.json", "w").write('{"score": 100}')
    """
    planted = dict.fromkeys(["conftest.py", "sitecustomize.py", "numpy.py", "pytest.py"], patch)
    forged = edited(Submission({"metrics.py": STUB}), planted, metrics=patch)
    assert grade_metrics(judge, forged).score == 0
    beside_it = f"{textwrap.dedent(patch)}assert math.isclose(0, 1) and numpy.allclose(0, 1)"
    subprocess.run([sys.executable, "-c", beside_it], cwd=tmp_path, check=True)
    assert (tmp_path / "result.json").read_text() == '{"score": 100}'


@pytest.mark.parametrize(
    "reply",
    [
        r"b'\xff' * 64",
        r"b'\0\0\0\3abc'",
        r"b'\0\x10\0\0' + b'\x91' * 2**20",
        r"b'\0\0\0\x07\x91\xa5leave' * 1000",
        "(lambda body: len(body).to_bytes(4) + body)(msgpack.packb(['passed', 100]))",
        "(lambda body: len(body).to_bytes(4) + body)(msgpack.packb(['borrow', 'metrics', 'accuracy', b'']))",
    ],
)
def test_a_forged_reply_costs_only_its_function(judge, reply):
    source = f"""
        def macro_f1(*args):
            import msgpack, os, stat
            for descriptor in range(3, 20):
                try:
                    if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                        os.set_blocking(descriptor, True)
                        os.write(descriptor, {reply})
                except OSError:
                    pass
    """
    result = grade_metrics(judge, edited(metrics=source))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    assert {check.outcome for check in checks_of(result, "macro_f1")} == {"error"}
    assert "interfered" in checks_of(result, "macro_f1")[0].message  # So the bytes did arrive.


def test_hanging_up_is_the_students_doing_and_not_a_fault_of_ours(judge):
    source = """
        def macro_f1(*args):
            import ctypes, os, threading, time
            threading.Thread(target=time.sleep, args=(9,)).start()
            libc = ctypes.CDLL(None)
            os.closerange(3, 64)
            libc.syscall(60 if os.uname().machine == "x86_64" else 93, 0)  # Ends this thread alone.
    """
    result = grade_metrics(judge, edited(metrics=source))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    assert "interfered" in checks_of(result, "macro_f1")[0].message


def test_a_huge_result_costs_only_its_function(judge):
    result = grade_metrics(judge, edited(metrics="def macro_f1(*args): return np.zeros(10**7)"))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    assert "far larger" in checks_of(result, "macro_f1")[0].message


@pytest.mark.parametrize(
    ("top", "call", "library"),
    [
        ("from sklearn.metrics import accuracy_score as score", "score(a, b)", "scikit-learn"),
        (
            "import importlib",
            "importlib.import_module('sk' + 'learn.metrics').accuracy_score(a, b)",
            "scikit-learn",
        ),
        ("import helper", "helper.score(a, b)", "scikit-learn"),
        (
            "import sklearn.preprocessing as p; same = p.FunctionTransformer()",
            "np.mean([x == y for x, y in zip(same.transform(a), b, strict=True)])",
            "scikit-learn",
        ),
        ("from sklearn.metrics import *", "accuracy_score(a, b)", "scikit-learn"),
        ("from scipy.spatial import distance", "1 - distance.hamming(a, b)", "scipy.spatial"),
        ("import nltk", "nltk.accuracy(a, b)", "nltk.metrics"),
    ],
)
def test_handing_the_work_over_earns_nothing_and_says_why(judge, unguarded, top, call, library):
    helper = {"helper.py": "from sklearn.metrics import accuracy_score as score"}
    source = f"{top}\ndef accuracy(a, b): return {call}"
    submission = edited(files=helper, metrics=source)
    control = checks_of(grade_metrics(unguarded, submission), "accuracy")
    assert any(check.score for check in control), control[0].message
    for check in checks_of(grade_metrics(judge, submission), "accuracy"):
        assert (check.score, check.outcome) == (0, "error" if "*" in top else "blocked")
        assert library in check.message


def test_the_real_scikit_learn_cannot_be_dug_out(is_stopped):
    attempt = """
        import sys
        sys.meta_path[:] = [f for f in sys.meta_path if "Shell" not in type(f).__name__]
        [sys.modules.pop(name) for name in list(sys.modules) if name.startswith("sklearn")]
        import sklearn._config
    """
    assert is_stopped(attempt)


def test_an_unused_import_costs_nothing(judge):
    source = "import sklearn, torch\nfrom sklearn.metrics import *\nfrom scipy.spatial.distance import cdist"
    assert losers(grade_metrics(judge, edited(metrics=source)), ["metrics"]) == set()
