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

.PHONY: train-tools models bench

train-tools: install
	$(INSTALL) --editable '.[train]'

# Retrain everything under resources/models. Each step resumes from its checkpoints under build/.
models: train-tools
	$(BIN)/python -m training.recipes.vectors $(SHARED) --model $(VECTORS)
	$(BIN)/python -m training.recipes.tagger $(SHARED)
	$(BIN)/python -m training.recipes.resolver $(SHARED)
	$(BIN)/python -m training.recipes.relations $(SHARED)

# SPACY is the name or folder of the pipeline to race. Run it on an idle machine.
SPACY ?= en_core_web_sm

bench: train-tools
	$(BIN)/kbp download corenlp
	$(BIN)/python -m training.bench.speed targets $(SHARED)/benchmarks --spacy-model $(SPACY)
	$(BIN)/python -m training.bench.speed scale $(SHARED)/benchmarks
	$(BIN)/python -m training.bench.accuracy $(SHARED)/benchmarks
	$(BIN)/python -m training.bench.peer $(SHARED)/benchmarks

# The papers' comparisons. VECTORS is a spaCy model's name or folder; PAPERS_FLAGS= trains without bfloat16.
VECTORS ?= en_core_web_lg
PAPERS_FLAGS ?= --bfloat16
.PHONY: papers papers-benchmarks papers-patterns papers-cold-start papers-distant papers-temporal papers-tables

build/papers/vectors.txt: | install
	$(INSTALL) --editable '.[train]'
	$(BIN)/python -m training.papers.vectors $(VECTORS) $(SHARED)/data/kbp37/train.json.gz $@

papers: build/papers/vectors.txt
	$(BIN)/python -m training.papers.kbp37 $(SHARED)/data/kbp37 $< build/papers/models $(PAPERS_FLAGS)
	$(MAKE) papers-benchmarks

# Table 4's logistic regression, which `papers` does not train again once its result is stored.
build/papers/models/lr/model.json: | install
	$(BIN)/kbp train --arch lr --train $(SHARED)/data/kbp37/train.json.gz --dev $(SHARED)/data/kbp37/dev.json.gz \
		--epochs 12 --patience 12 $(PAPERS_FLAGS) --out $(@D)

SLOT_WORK := build/papers/slots
STORIES := --train $(SLOT_WORK)/stories-train.json --dev $(SLOT_WORK)/stories-dev.json
DOCRED := $(SLOT_WORK)/docred
FOLDS := --arch lr --one-vs-rest --optimizer adagrad --folds 3 --epochs 6 --train $(DOCRED)/train.json --dev $(DOCRED)/dev.json

$(SLOT_WORK)/stories-train.json: | install
	$(BIN)/python -m training.papers.story_rows $@ $(SLOT_WORK)/stories-dev.json
$(SLOT_WORK)/lr/model.json: | $(SLOT_WORK)/stories-train.json
	$(BIN)/kbp train --arch lr $(STORIES) --epochs 3 --optimizer adagrad --out $(@D)
$(SLOT_WORK)/pa-lstm/model.json: | $(SLOT_WORK)/stories-train.json build/papers/vectors.txt
	$(BIN)/kbp train --arch pa-lstm $(STORIES) --epochs 3 --vectors build/papers/vectors.txt $(PAPERS_FLAGS) --out $(@D)

$(DOCRED)/train.json: | install
	$(BIN)/python -m training.papers.docred_facts $(SHARED)/data $(@D)
	$(BIN)/kbp distant --facts $(@D)/facts.tsv --mapping $(@D)/mapping.tsv --corpus $(@D)/corpus.jsonl \
		--max-passages 10 --negatives 0.2 --cache $(SLOT_WORK)/cache --out $@ --dev $(@D)/dev.json
$(SLOT_WORK)/folds/selection.json: | $(DOCRED)/train.json
	$(BIN)/kbp train $(FOLDS) --out $(@D)
$(SLOT_WORK)/folds-at-least-one/selection.json: | $(DOCRED)/train.json
	$(BIN)/kbp train $(FOLDS) --at-least-one --out $(@D)
$(SLOT_WORK)/snippets.jsonl: | install
	$(BIN)/python -m training.papers.snippets $(SHARED)/benchmarks/wiki-dev/queries.xml \
		$(SHARED)/benchmarks/large/corpus.jsonl.gz $(SLOT_WORK)/cache $@

papers-patterns: build/papers/models/lr/model.json
	$(BIN)/python -m training.papers.kbp37_patterns $(SHARED)/data/kbp37 $(<D)
papers-cold-start: $(SLOT_WORK)/lr/model.json $(SLOT_WORK)/pa-lstm/model.json
	$(BIN)/python -m training.papers.cold_start $(SHARED)/benchmarks/wiki-dev $(SLOT_WORK)
	$(BIN)/python -m training.papers.cold_start $(SHARED)/benchmarks/news-dev $(SLOT_WORK)
papers-distant: $(addprefix $(SLOT_WORK)/,folds/selection.json folds-at-least-one/selection.json snippets.jsonl)
	$(BIN)/python -m training.papers.distant $(SHARED)/benchmarks/wiki-dev $(SLOT_WORK)
papers-temporal: install
	$(BIN)/python -m training.papers.temporal $(SLOT_WORK)

papers-benchmarks: papers-temporal papers-distant papers-cold-start papers-patterns
	$(MAKE) papers-tables

papers-tables:
	$(BIN)/python -m training.papers.tables docs/papers.md
