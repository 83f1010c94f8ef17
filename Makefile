PYTHON ?= $(firstword $(shell command -v python3.11 python3.12 python3))
BIN := .venv/bin

.PHONY: quickstart test lint benchmarks tree sample animation stacking

quickstart: .venv/.installed
	@$(BIN)/demo2plan quickstart
	@echo "(First run \`source .venv/bin/activate\`, so that \`demo2plan\` is found.)"

test: .venv/.installed-dev
	$(BIN)/pytest -n 2

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.installed-dev
	$(BIN)/python -m benchmarks.real_clips
	$(BIN)/python -m benchmarks.rendered
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.amlgym
	$(BIN)/python -m benchmarks.many_demos
	$(BIN)/python -m benchmarks.planning
	$(BIN)/python -m benchmarks.robot
	$(BIN)/python -m benchmarks.causal
	$(BIN)/python -m benchmarks.transfer
	$(BIN)/python -m benchmarks.prevention
	$(BIN)/python -m benchmarks.trial_speed
	$(BIN)/python -m benchmarks.policy

tree sample animation stacking: .venv/.installed
	$(BIN)/python -m devtools.build_$@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[robot]'
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[robot,dev]'
	@touch $@ .venv/.installed
