# Every target sets up what it needs in .venv, at the versions of constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# uv installs TensorFlow in seconds, and compiles nothing: Python keeps what it imports.
UV_INSTALL := $(BIN)/uv pip install --quiet
unexport PYTHONDONTWRITEBYTECODE
# tests/conftest.py groups and orders the files.
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder
TINY := build/tiny
MODEL ?= $(wildcard export/web/sample/*.tflite)

.PHONY: demo test test-all lint hosts tiny lowest light tour android aar notebooks reference bench
.PHONY: host-android host-serving host-web tour-demo tour-notebook

demo: $(VENV)/.base
	$(BIN)/kerasnmt demo

test: $(VENV)/.dev
	$(PYTEST)

test-all: $(VENV)/.dev
	$(PYTEST) -m "not hosts"

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Runs fresh exports on the JVM, in the C++ loader and in Chromium, and compares them with Python.
hosts: host-android host-web host-serving
	$(BIN)/python -m pytest -m hosts tests/test_hosts.py

host-android: tiny
	PYTHON=$(abspath $(BIN))/python android_demo/check.sh $(TINY)/int8.tflite

host-serving: tiny
	PYTHON=$(abspath $(BIN))/python export/serving/check.sh $(TINY)/saved_model

host-web: tiny
	PYTHON=$(abspath $(BIN))/python export/web/check.sh $(TINY)/int8.tflite

# It is trained anew, so that the hosts get today's network and not a stored one.
tiny: $(VENV)/.dev
	rm -rf $(TINY)
	$(BIN)/python -m tests.tiny $(TINY)

lowest: tiny .venv-lowest/.done
	.ci/lowest .venv-lowest $(TINY)/saved_model

# Translates and serves in a clean environment that has only requirements-light.txt.
light: $(VENV)/.dev
	.ci/light $(VENV)

# What a new user runs first: the demo, and a notebook.
tour: tour-demo tour-notebook

tour-demo: $(VENV)/.dev
	$(BIN)/python -m pytest -m exhaustive tests/test_demo.py

tour-notebook: $(VENV)/.dev
	PATH=$(abspath $(BIN)):$$PATH python notebooks/execute.py notebooks/2-*.ipynb

android: $(VENV)/.base
	PYTHON=$(abspath $(BIN))/python android_demo/build.sh $(MODEL) build/kerasnmt-demo.apk

aar:
	android_demo/publish.sh

# SAVE=1 stores the new outputs; the heat maps then need a Chinese font.
notebooks: $(VENV)/.dev
	PATH=$(abspath $(BIN)):$$PATH python notebooks/execute.py $(if $(SAVE),--save)

# TensorFlow Addons cannot be imported beside Keras 3. It needs Python 3.11.
reference:
	$(PYTHON) -m venv .venv-reference
	.venv-reference/bin/python -m pip install --quiet -r tests/reference/requirements.txt
	.venv-reference/bin/python tests/reference/generate.py

# Needs KERASNMT_DATA. AGAINST names an older file, and CHECKOUT an older checkout.
bench: $(VENV)/.bench
	$(BIN)/python benchmarks/tasks.py de-en
	$(BIN)/python benchmarks/latency.py runs/de-en --only-tflite $(if $(AGAINST),--against $(AGAINST))
	$(BIN)/python benchmarks/training_speed.py $(if $(CHECKOUT),--against $(CHECKOUT))

# Every "name>=version" of setup.cfg becomes a pin.
.venv-lowest/.done: setup.cfg | $(VENV)/.dev
	$(PYTHON) -m venv --clear --without-pip $(@D)
	sed -nE 's/^ +([a-z0-9-]+)>=([0-9.]+).*/\1==\2/p' $< >$(@D)/pins.txt
	$(UV_INSTALL) --python $(@D)/bin/python --constraint $(@D)/pins.txt \
		--editable ".[files,jax,serve]" hypothesis libretranslatepy pandas pytest
	touch $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: setup.cfg constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable .
	touch $@

$(VENV)/.dev: setup.cfg constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) uv
	$(UV_INSTALL) --python $(BIN)/python --constraint constraints.txt \
		--editable ".[dev,files,notebooks,serve,teacher]"
	touch $@ $(VENV)/.base

$(VENV)/.bench: $(VENV)/.base
	$(INSTALL) --editable ".[bench]"
	touch $@
