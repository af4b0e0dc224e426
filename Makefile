PYTHON ?= python3
SHARED ?= ../shared
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: install test lint types

install: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv)
	$(INSTALL) --editable '.[dev]'
	touch $@

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy does not follow setuptools' package-dir mapping, so it checks a copy laid out as the wheel is.
types: install
	tree=$$(mktemp -d) && cp -r kbp training $$tree && cp -r pipeline resources $$tree/kbp && cd $$tree && \
	$(BIN)/mypy --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache -p kbp -p training; \
	status=$$?; rm -rf $$tree; exit $$status

.PHONY: demo wheel-check

DEMO := --corpus examples/docs --config examples/settings.toml

demo: install
	$(BIN)/kbp run $(DEMO) --queries examples/queries.xml --key examples/key.jsonl --out kbp-out
	@echo; echo "The answers (query, slot, filler, confidence):"; cut -f 1,2,5,8 kbp-out/submission.tsv; echo
	$(BIN)/kbp ask "Mara Quill" spouse title $(DEMO)

wheel-check: install
	UV=$(BIN)/uv PYTHON=$(BIN)/python .ci/wheel-check

# The papers' comparisons. VECTORS is a spaCy model's name or folder; PAPERS_FLAGS= trains without bfloat16.
VECTORS ?= en_core_web_lg
PAPERS_FLAGS ?= --bfloat16
.PHONY: papers papers-tables

build/papers/vectors.txt: | install
	$(INSTALL) --editable '.[train]'
	$(BIN)/python -m training.papers.vectors $(VECTORS) $(SHARED)/data/kbp37/train.json.gz $@

papers: build/papers/vectors.txt
	$(BIN)/python -m training.papers.kbp37 $(SHARED)/data/kbp37 $< build/papers/models $(PAPERS_FLAGS)
	$(MAKE) papers-tables

papers-tables:
	$(BIN)/python -m training.papers.tables docs/papers.md
