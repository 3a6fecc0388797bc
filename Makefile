# Each target installs what it needs. See docs/site.md.

PYTHON ?= python3
PORT ?= 8000

BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
INSTALL := "$(BIN)/python" -m pip install --quiet
NEED := booktools/need.sh
SITE := .venv/.book node_modules/.package-lock.json
COHORT := knnlib/datasets/data

# Sphinx warns about a page only when it reads it, so after a failure it must read them all again.
BUILD = "$(BIN)/jupyter-book" build . --warningiserror --keep-going $(1) >/dev/null \
	|| { rm -rf _build/.doctrees; exit 1; }

.PHONY: book serve lab pdf test lint test-chapters test-extractor notebooks bench cohort pins clean
.NOTPARALLEL:

book: $(SITE)
	$(call BUILD)
	@echo "The book is in _build/html. To read it, run: make serve"

serve: book
	"$(BIN)/python" -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: .venv/.book
	JUPYTER_CONFIG_DIR=.venv/etc/jupyter "$(BIN)/jupytext-config" set-default-viewer
	"$(BIN)/jupyter" lab chapters

pdf: $(SITE)
	$(NEED) latex
	$(call BUILD,--builder latex)
	cd _build/latex && latexmk -pdfxe -halt-on-error -interaction=batchmode nearest-neighbours.tex \
		|| { grep -A 8 '^!' nearest-neighbours.log; exit 1; }
	@! grep -E 'Missing character|Reference .* undefined' _build/latex/nearest-neighbours.log
	cp _build/latex/nearest-neighbours.pdf _build/

test: lint test-chapters book
	$(NEED) chromium bubblewrap
	OMP_NUM_THREADS=1 "$(BIN)/pytest" -q -n auto --dist worksteal

lint: notebooks
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" check _build/notebooks/*.ipynb
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

test-chapters: notebooks
	OMP_NUM_THREADS=1 "$(BIN)/pytest" -q -n auto --dist loadscope --nbval-lax _build/notebooks

# ruff and nbval read only .ipynb files.
notebooks: .venv/.test
	rm -rf _build/notebooks && mkdir -p _build/notebooks
	cp $$(grep -l '^kernelspec:' chapters/*.md) _build/notebooks
	"$(BIN)/jupytext" --quiet --to ipynb _build/notebooks/*.md

test-extractor: .venv/.test .venv/.extract
	"$(BIN)/pytest" -q tests_model

cohort: .venv/.extract
	"$(BIN)/knnlib" extract $(COHORT)/cohort_answers.csv --out _build/cohort/cohort_features.csv \
		--model MoritzLaurer/deberta-v3-base-zeroshot-v2.0
	cp _build/cohort/cohort_features.csv $(COHORT)

bench: .venv/.bench
	"$(BIN)/python" -m benchmarks.search

# Pins stay as they are unless pyproject.toml rules them out. To move them: make pins UV=--upgrade
PIN := "$(BIN)/uv" pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--fork-strategy fewest --no-header --no-annotate $(UV)
pins: | .venv/pyvenv.cfg
	$(INSTALL) uv
	$(PIN) --group book --extra plots --extra classroom --extra course -o requirements.txt
	$(PIN) --group test --extra cluster --constraints requirements.txt -o requirements-test.txt

clean:
	rm -rf _build sets

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' \
		|| { echo "The book needs Python 3.11 to 3.13. Try: make PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/.book: requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/.test: requirements-test.txt .venv/.book
	$(INSTALL) -r requirements-test.txt
	touch $@

.venv/.bench: requirements-bench.txt .venv/.test
	$(INSTALL) -c requirements.txt -r requirements-bench.txt
	touch $@

.venv/.extract: requirements-extract.txt .venv/.book
	$(INSTALL) -c requirements.txt -r requirements-extract.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	$(NEED) node
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
