PYTHON ?= $(firstword $(shell command -v python3.11 python3.12 python3))
BIN := .venv/bin
BENCHMARKS ?= real_clips rendered tasks speed amlgym many_demos planning robot robot_tasks \
  filming causal transfer prevention intervals predictors trial_speed policy thresholds \
  single_demos scaling kills installs

.PHONY: quickstart test test-slow lint bench tree sample animation stacking networks

quickstart: .venv/.installed
	@$(BIN)/demo2plan quickstart
	@echo "(First run \`source .venv/bin/activate\`, so that \`demo2plan\` is found.)"

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: .venv/.installed-dev
	$(BIN)/pytest -n 2 -m slow

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	@failed=; for name in $(BENCHMARKS); do \
	  echo "== $$name"; $(BIN)/python -m benchmarks.$$name || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Missed a target:$$failed"; exit 1; }

tree sample animation stacking: .venv/.installed
	$(BIN)/python -m devtools.build_$@

# PyTorch is large, and only this needs it.
networks:
	$(PYTHON) -m venv .venv-networks
	.venv-networks/bin/python -m pip install --quiet torch==2.14.1 transformers==5.27.1 onnx==1.24.0 av
	.venv-networks/bin/python -m devtools.build_networks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[robot]'
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[robot,dev]'
	@touch $@ .venv/.installed
