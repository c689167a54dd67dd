PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench module site generate lock

run: .venv/run.stamp
	$(BIN)/knockdown serve $(ARGS)

test: .venv/dev.stamp node_modules/.package-lock.json
	$(BIN)/python tools/install_test_programs.py
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/dev.stamp node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings .
	npx tsc -p .

# dist/knockdown.zip: the Foundry module with the built-in rules. The service and the wheel have them from then on too.
module: .venv/run.stamp node_modules/.package-lock.json
	$(BIN)/python -m tools.build_module $(REPOSITORY)

# dist/site: the table page with the built-in rules, for any static host
site: .venv/run.stamp node_modules/.package-lock.json
	$(BIN)/python -m tools.build_site

bench: .venv/dev.stamp node_modules/.package-lock.json
	$(BIN)/python -m tests.bench $(ARGS)

# protocol/openrpc.json and the tables in docs/, from the code's own data
generate: .venv/dev.stamp
	$(BIN)/python tools/generate.py
	$(BIN)/python tools/copy_shared.py

# Needs uv. Locks for every platform at once.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.txt -o requirements-dev.txt

.venv/run.stamp: pyproject.toml requirements.txt
	$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Knockdown needs Python 3.11 or later.')"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	touch $@

.venv/dev.stamp: .venv/run.stamp requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund
