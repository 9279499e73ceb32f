PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export DVC_NO_ANALYTICS := 1

ifneq ($(wildcard ../shared/mirror),)
export LEXREL_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: run test lint wheel repro paper search bench setup

# Every model on a sample of the starter pairs, in runs/starter.
run: setup
	.venv/bin/python -m pipeline starter

test: setup
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# Builds a wheel, and uses it from outside the checkout.
wheel: setup
	bash .ci/check-wheel

repro: setup
	.venv/bin/dvc repro

# The papers' own vectors: about 5 GB to download, and 9 GB unpacked.
paper: setup
	.venv/bin/dvc exp run -S vectors.words=fasttext-cc \
		-S contexts.spaces.bag-of-words=levy-bow5 -S contexts.spaces.dependency=levy-deps

# Every entry of search.trials. The stages before it make what those searches read.
search: setup
	.venv/bin/dvc repro embed embed-context encode@antonymy cross-encode@antonymy
	.venv/bin/python -m pipeline search

bench: setup
	.venv/bin/dvc repro embed@antonymy embed@dictionary encode@dictionary split@relations
	.venv/bin/python -m benchmarks

setup: .venv/installed

# torch goes first, so that pip cannot take another build of it for a package that needs it.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt torch
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
