PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export DVC_NO_ANALYTICS := 1

ifneq ($(wildcard ../shared/mirror),)
export LEXREL_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: run test test-lowest test-newest lint wheel repro report experiments paper search finetune ready bench setup

# Every model of dvc.yaml on a sample of the starter pairs, in runs/starter.
run: setup
	.venv/bin/python -m pipeline starter

test: setup
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests with every floor in pyproject.toml as an exact pin. Needs Python 3.11.
test-lowest: export PATH := $(CURDIR)/runs/lowest/bin:$(PATH)
test-lowest:
	$(PYTHON) -m venv runs/lowest
	sed -nE '/^\[project/,$$ s/.*"([[:alnum:]._-]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml >runs/lowest/floors.txt
	runs/lowest/bin/pip install --quiet --constraint runs/lowest/floors.txt --editable ".[dev]"
	runs/lowest/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests with the newest release of everything that pyproject.toml allows.
test-newest: export PATH := $(CURDIR)/runs/newest/bin:$(PATH)
test-newest:
	$(PYTHON) -m venv --clear runs/newest
	runs/newest/bin/pip install --quiet --editable ".[dev]"
	runs/newest/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Builds a wheel, installs it with no constraints, and uses it from outside the checkout.
wheel: setup
	bash .ci/check-wheel

# DVC runs one stage at a time, and many stages keep only one core busy. So the stages are put in
# lists that do not depend on each other, and two lists run at once, the longest first, each on half
# of the cores. With LANES=1 they run in turn. The last line runs whatever is left.
LANES ?= 2
IN_LANES = xargs -L 1 -P $(LANES) .venv/bin/dvc --wait-for-lock repro --single-item
stages_of = encode@$(1) cross-encode@$(1) train-$(1)
# On Linux this puts large arrays in huge pages, which are quicker to fill and to read at random.
repro: export GLIBC_TUNABLES ?= glibc.malloc.hugetlb=1
repro: setup
	.venv/bin/dvc repro keys embed
	printf '%s\n' 'corpus skipgram parse-corpus count embed-context $(call stages_of,entailment)' \
		$(foreach group,antonymy dictionary cogalex-vi evalution hyperlex cogalex-v,'$(call stages_of,$(group))') \
		evaluate-level | LEXREL_LANES=$(LANES) $(IN_LANES)
	printf '%s\n' audit 'evaluate-copies evaluate-claims evaluate-triangles evaluate-rules' | $(IN_LANES)
	.venv/bin/dvc repro

# The tables, the figures and the page, from the committed scores alone.
report: setup
	.venv/bin/python -m pipeline evaluate
	.venv/bin/python -m pipeline report

# Each experiment's changed settings and mean scores.
experiments: setup
	@.venv/bin/python -m pipeline experiments

# Those of the papers' own vectors that can be had: about 5 GB to download, and 9 GB unpacked.
paper: setup
	.venv/bin/python -m pipeline paper

# Every entry of search.choices and search.trials, after the stages that make what they read.
search: setup
	.venv/bin/dvc repro embed embed-context encode cross-encode@antonymy cross-encode@entailment \
		cross-encode@evalution cross-encode@cogalex-v cross-encode@cogalex-vi cross-encode@hyperlex
	for group in relations multilingual; do for stage in fetch parse split encode cross-encode; do \
		.venv/bin/python -m pipeline $$stage $$group || exit; done; done
	.venv/bin/python -m pipeline choose
	.venv/bin/python -m pipeline search

# The blocks under `finetune` in params.yaml, one at a time. It takes hours, and resumes.
finetune: setup
	.venv/bin/python -m pipeline finetune
	$(MAKE) report

# The models in lexrel/ready, and their cards. It resumes if it is killed.
ready: setup
	.venv/bin/dvc --cd pipeline/ready repro

bench: setup
	.venv/bin/dvc repro embed@antonymy embed@dictionary encode@dictionary
	.venv/bin/python -m benchmarks

setup: .venv/installed

# torch goes first, so that pip cannot take another build of it for a package that needs it.
# pip compiles what it installs, but not an editable project, which hundreds of stages will import.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt torch
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	.venv/bin/python -m compileall -q lexrel pipeline
	touch $@
