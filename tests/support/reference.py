"""The reference's modules, imported by path and kept out of sys.modules."""

import importlib
import sys

import pytest

from tests.support.bundled import FOLDERS


def _import_reference(*names):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDERS.reference)
        for name in names:
            patch.delitem(sys.modules, name, raising=False)
        modules = [importlib.import_module(name) for name in names]
        for name in names:
            del sys.modules[name]
    return modules


MODULES = _import_reference("vectorization", "knn", "metrics", "confidence", "tuning")
vectorization, knn, metrics, confidence, tuning = MODULES
