PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint bench swipl chromium

demo: swipl $(VENV)/.product
	$(BIN)/induce learn examples/enjoy_sport.concept

test: swipl chromium $(VENV)/.dev
	@$(BIN)/python -m compileall -q engine
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: swipl $(VENV)/.dev
	$(BIN)/pip install -q -e '.[bench]'
	@$(BIN)/python -m compileall -q engine
	for name in spaces tables concept_files repl background trains estimators exports growth intervals slowest; do \
		$(BIN)/python benchmarks/$$name.py || exit 1; \
	done
	$(BIN)/python benchmarks/rules.py large

swipl:
	@sh .ci/need swipl SWI-Prolog swi-prolog-nox pl swi-prolog swi-prolog

chromium:
	@sh .ci/need chromium Chromium chromium chromium chromium chromium
	@sh .ci/need chromedriver ChromeDriver chromium-driver chromedriver chromium chromedriver

$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh .ci/need - "Python's venv module" python3-venv python3 python python
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.product
