#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
# AUTOGRADER_PREFIX puts the whole layout under another folder, for a rehearsal.
set -euo pipefail
umask 022

root=${AUTOGRADER_PREFIX:-}/autograder
runtime=${AUTOGRADER_PREFIX:-}/opt/autograder

# Student code runs as an unprivileged user, who can read the runtime and none of the rest.
mkdir -p "$runtime"
chmod 700 "$root" "$root/source"

# Gradescope's harness needs the system's Python as it is, so nothing is installed into it.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
if ! python3 -m pip --version || ! [[ $(ldconfig -p) == *libseccomp.so.2* ]]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip libseccomp2
fi
python3 -m pip install --quiet --no-cache-dir --upgrade --target "$runtime/uv" uv==0.13.15

# uv fetches Python 3.11 unless the image has it.
export UV_PYTHON_INSTALL_DIR=$runtime/python UV_NO_CACHE=1
"$runtime/uv/bin/uv" venv --clear --no-project --python 3.11 "$runtime/venv"
python=$runtime/venv/bin/python
"$runtime/uv/bin/uv" pip install --quiet --compile-bytecode --python "$python" \
    --requirement "$root/source/grader/autograder/bundled/requirements/grader.txt"
libraries=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo "$root/source/grader" >"$libraries/autograder.pth"

# Work that loses points is tried in other versions too. No submission has the time to build them.
export AUTOGRADER_HOME=$root/source/home AUTOGRADER_ENVIRONMENTS=$runtime/environments
"$python" -I -m autograder environment build --course "$root/source/course.toml"
chmod -R go=rX "$runtime"

# An image in which the reference misses a point must fail now, before any student meets it.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
"$python" -I -m autograder grade "$root/source/reference" \
    --course "$root/source/course.toml" --out "$trial" \
    --gradescope "$trial/results.json" --fail-under "$(<"$root/source/automatic_points")"
