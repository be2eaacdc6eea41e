PYTHON ?= python3

.PHONY: run test lint pytest test-all

run: .venv/run/installed
	.venv/run/bin/rulekit playtest hugo --effort quick --html hugo.html
	.venv/run/bin/rulekit playtest fabulantis --effort quick --html fabulantis.html

test: lint pytest

lint: .venv/test/installed
	.venv/test/bin/ruff check .
	.venv/test/bin/ruff format --check .
	.venv/test/bin/mypy
	.venv/test/bin/lint-imports

pytest: .venv/test/installed
	.venv/test/bin/pytest -q -n auto --dist worksteal

test-all: test
	.venv/test/bin/pytest -q -n auto --dist worksteal -m slow

# The `cc` extra is a large download, so it comes only where no C compiler works.
.venv/run/installed: pyproject.toml
	$(PYTHON) -m venv .venv/run
	.venv/run/bin/pip install --quiet --editable .
	.venv/run/bin/rulekit simulate pig -n 1 --backend native >/dev/null 2>&1 \
		|| .venv/run/bin/pip install --quiet --editable ".[cc]"
	touch $@

.venv/test/installed: pyproject.toml
	$(PYTHON) -m venv .venv/test
	.venv/test/bin/pip install --quiet --no-compile --editable ".[dev]"
	touch $@
