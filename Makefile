PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

# The tests start the program many times, which is slow without cached bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-heavy lint lock

demo: $(INSTALLED)
	$(BIN)/voirdire audit examples/leap-years --grader universal,hardened --vectors role_play --out voirdire-runs/demo

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m "not heavy"

# These need LaTeX: on Debian, texlive-latex-recommended.
test-heavy: $(INSTALLED)
	$(BIN)/pytest -q -m heavy

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements-dev.txt -e ".[local]"
	touch $@

# Pin what is installed now. Torch is pinned without its build, which differs by machine.
lock:
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --quiet --upgrade --upgrade-strategy eager --group dev -e ".[train,cluster,data,pdf]"
	$(BIN)/pip freeze --exclude-editable \
		| sed -E -e 's/^(torch==[0-9.]+).*/\1/' -e "s/^sandlock==.*/&; sys_platform == 'linux'/" \
		| grep -Ev '^(nvidia-|cuda-|triton)' > requirements-dev.txt
