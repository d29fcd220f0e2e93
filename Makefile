PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test test-bounds lint benchmark

run: $(READY)
	$(BIN)/antlab $(ARGS)

test: $(READY)
	$(BIN)/pytest -n 2 $(ARGS)

# Kernels check no index, so a wrong one would otherwise pass unseen.
test-bounds: $(READY)
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n 2 -m engine $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m ensurepip > /dev/null
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable ".[cluster]" --group dev
	touch $@
