PYTHON ?= $(shell command -v python3 || command -v python || echo python3)
BIN := .venv/bin
BENCHMARKS ?= real_clips stacking rendered tasks physics full_workspace speed amlgym many_demos planning robot robot_tasks \
  robot_scenes robot_answers table_laying experience activities nouns frames \
  filming causal transfer prevention intervals predictors trial_speed policy thresholds \
  single_demos scaling kills wheels installs

.PHONY: install install-dev quickstart test test-slow lint bench tree sample lunchbox screenshots animation stacking judges networks

quickstart: install
	@$(BIN)/demo2plan quickstart

install:
	@$(PYTHON) install.py

install-dev:
	@$(PYTHON) install.py --dev

test: install-dev
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: install-dev
	$(BIN)/pytest -n 2 -m slow

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install-dev
	@failed=; for name in $(BENCHMARKS); do \
	  echo "== $$name"; case $$name in real_clips|stacking|nouns) clips="$(CLIPS)";; *) clips=;; esac; \
	  $(BIN)/python -m benchmarks.$$name $$clips || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Missed a target:$$failed"; exit 1; }

tree sample lunchbox screenshots animation stacking: install-dev
	$(BIN)/python -m devtools.build_$@

judges: install-dev
	$(BIN)/python -m devtools.build_judges $(CLIPS)

# PyTorch is large, and only this needs it.
networks: install
	$(BIN)/python -m venv .venv-networks
	.venv-networks/bin/python -m pip install --quiet torch==2.14.1 transformers==5.27.1 onnx==1.24.0 av sentencepiece
	.venv-networks/bin/python -m devtools.build_networks
