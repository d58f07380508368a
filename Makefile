PYTHON ?= python3
DATA ?=
BIN := .venv/bin
CORPUS := $(or $(DATA),data/practice)
# With this set, each of the hundreds of processes that the tests start would compile us again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench demo lint lock mutants pictures proof quick stubs suite test test-all

.venv/installed: pyproject.toml requirements/dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --no-deps --requirement requirements/dev.txt
	-$(BIN)/python -m compileall -qq -j0 -x '/tests/' .venv/lib # On every core, which pip cannot do.
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

DEMO := out/demo

demo: .venv/installed
	rm -rf $(DEMO)
	$(BIN)/python -m demo.submissions "$(CORPUS)" $(DEMO)/submissions
	$(BIN)/autograder grade $(DEMO)/submissions/right --data "$(CORPUS)" --out $(DEMO)/right
	$(BIN)/autograder grade $(DEMO)/submissions/partly-right --data "$(CORPUS)" --out $(DEMO)/partly-right
	$(BIN)/autograder grade $(DEMO)/submissions/untouched --data "$(CORPUS)" --out $(DEMO)/untouched
	$(BIN)/autograder batch $(DEMO)/submissions/canvas/submissions.zip --data "$(CORPUS)" --out $(DEMO)/class
	@echo "To open the staff's desk on this class: $(BIN)/autograder serve $(DEMO)/class"

PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile

# The linters run beside the tests.
test: .venv/installed
	$(MAKE) --no-print-directory --jobs 2 --output-sync=target suite lint

suite: .venv/installed
	$(PYTEST) -m "not full"

proof: .venv/installed
	$(BIN)/autograder verify --sample 40 --data data/practice --course tests/course.toml

# The whole proof, SST-2, the browser, the other Pythons, the installs and the long journeys.
test-all: test
	AUTOGRADER_TEST_DATA="$(if $(DATA),$(abspath $(DATA)))" $(PYTEST) -m full

quick: .venv/installed
	$(BIN)/ruff check .
	$(PYTEST) -m "not slow"

mutants: .venv/installed
	$(BIN)/autograder verify --mutants --data "$(CORPUS)"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy autograder benchmarks demo
	MYPYPATH=assignment $(BIN)/mypy assignment/course_*.py autograder/student_tools/*.py
	MYPYPATH=solutions/reference $(BIN)/mypy solutions/reference/*.py solutions/mistakes
	for style in solutions/alternatives/*/; do MYPYPATH=$$style $(BIN)/mypy $$style || exit 1; done
	$(BIN)/lint-imports

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra nbgrader --group dev --output-file requirements/dev.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --constraints requirements/dev.txt --output-file requirements/grader.txt

pictures: .venv/installed
	rm -rf out/pictures
	$(BIN)/python -m benchmarks.desk_demo out/pictures --readme docs/images

stubs: .venv/installed
	$(BIN)/python -m autograder.authoring.release.stubs

# Otter gets an environment of its own, with the same libraries for its student to import.
.venv-peers/installed: requirements/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement requirements/peers.txt --constraint requirements/dev.txt
	touch $@

bench: .venv/installed .venv-peers/installed
	$(BIN)/python -m benchmarks.compare --data "$(CORPUS)" --otter .venv-peers/bin $(BENCH)
