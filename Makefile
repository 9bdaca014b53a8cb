# Every target sets up what it needs in .venv, at the versions of constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# A file stays in one process, since its tests share trained models.
# Reordering would leave the files of few, slow tests for last, and one process idle.
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
FIXTURES := tests/fixtures/v1
TINY := build/tiny
MODEL ?= $(wildcard export/web/sample/*.tflite)
MULTI30K = $(BIN)/kerasnmt train $(KERASNMT_DATA)/multi30k/train \
	--valid $(KERASNMT_DATA)/multi30k/val --resume

.PHONY: demo test test-all lint hosts tiny lowest tour android aar notebooks reference bench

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
hosts: tiny
	PYTHON=$(abspath $(BIN))/python android_demo/check.sh $(TINY)/int8.tflite
	PYTHON=$(abspath $(BIN))/python export/serving/check.sh $(TINY)/saved_model
	PYTHON=$(abspath $(BIN))/python export/web/check.sh $(TINY)/int8.tflite
	$(BIN)/python -m pytest -m hosts tests/test_hosts.py

# It is trained anew, so that the hosts get today's network and not a stored one.
tiny: $(VENV)/.dev
	rm -rf $(TINY)
	$(BIN)/kerasnmt train $(FIXTURES)/pairs.tsv --source de --target en \
		--config $(FIXTURES)/config.json --epochs 12 --out $(TINY)/run
	$(BIN)/kerasnmt export $(TINY)/run --out $(TINY)/int8.tflite --n-best 4
	$(BIN)/kerasnmt export $(TINY)/run --out $(TINY)/float32.tflite --quantize none
	$(BIN)/kerasnmt export $(TINY)/run --out $(TINY)/saved_model --format saved_model

lowest: tiny .venv-lowest/.done
	.ci/lowest .venv-lowest $(TINY)/saved_model

# What a new user runs first: the demo, and a notebook.
tour: $(VENV)/.dev
	$(BIN)/python -m pytest -m exhaustive tests/test_demo.py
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

# Needs KERASNMT_DATA, and takes about two hours. AGAINST names a file of the classic network.
bench: $(VENV)/.bench .venv-joeynmt/.done
	$(MULTI30K) --source de --target en --out runs/de-en
	$(BIN)/python benchmarks/latency.py runs/de-en $(if $(AGAINST),--against $(AGAINST))
	$(BIN)/python benchmarks/training_time.py epochs
	$(BIN)/python benchmarks/training_time.py seconds
	TF_ENABLE_ONEDNN_OPTS=1 $(BIN)/python benchmarks/training_speed.py --preset classic \
		--joeynmt-python .venv-joeynmt/bin/python

.venv-joeynmt/.done: benchmarks/joeynmt-requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet -r $<
	touch $@

# Every "name>=version" of setup.cfg becomes a pin.
.venv-lowest/.done: setup.cfg | $(VENV)/.dev
	$(PYTHON) -m venv --clear $(@D)
	sed -nE 's/^ +([a-z0-9-]+)>=([0-9.]+).*/\1==\2/p' $< >$(@D)/pins.txt
	$(@D)/bin/python -m pip install --quiet --no-compile --constraint $(@D)/pins.txt \
		--editable ".[files,jax,serve]" hypothesis libretranslatepy pandas pytest
	touch $@

$(VENV)/.base: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.base
	$(INSTALL) --editable ".[dev,files,notebooks,serve]"
	touch $@

$(VENV)/.bench: $(VENV)/.base
	$(INSTALL) --editable ".[bench]"
	touch $@
