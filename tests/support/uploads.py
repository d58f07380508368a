"""Uploads to try intake and batches with."""

import io
import random
import zipfile

from PIL import Image

from autograder.submission import Submission
from tests.support.bundled import FOLDERS

WORK = dict(Submission.from_course_folder(FOLDERS.reference).files)
STUBS = {name: (FOLDERS.student / name).read_bytes() for name in WORK}
OTHER_KNN = WORK["knn.py"] + b"\nVERSION = 2\n"


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def without(files, *names):
    return {name: content for name, content in files.items() if name not in names}


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    """Keys are names or ZipInfo records."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def zip_link(name):
    link = zipfile.ZipInfo(name)
    link.external_attr = 0o120777 << 16
    return link


def write_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_zip(path, files):
    path = path.with_suffix(".zip")
    path.write_bytes(zip_of(files))
    return path


def png(side):
    """A square of noise, which does not compress."""
    picture = Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side**2))
    picture.save(content := io.BytesIO(), "PNG")
    return content.getvalue()
