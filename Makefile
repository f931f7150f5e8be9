# make run          install Harary into .venv and run the demo
# make test         run the tests; those that need a GPU skip without one
# make test-lowest  run the quick tests with the lowest versions that pyproject.toml allows, in .venv-lowest
# make test-gpu     run the same test bodies on the GPU, and fail without one
# make memcheck     run those under compute-sanitizer, to find invalid accesses to GPU memory
# make racecheck    likewise, to find races in the kernels that use shared memory
# make lint         run ruff, mypy and the check of the layers
# make docs         write docs/api.md and configs/schema.json from the code
#
# VENV= (empty) uses $(PYTHON) as it is and installs nothing, for a host without a package registry.

PYTHON ?= python3
VENV ?= .venv
PYTEST_FLAGS ?= -n auto --maxprocesses 4

# The extra for the newest CUDA that both the driver and the oldest card support, or nothing if there is none.
# CUDA 13 needs compute capability 7.5, and the kernels need 7.0.
CUDA_MAJOR := $(shell nvidia-smi 2>/dev/null | sed -n 's/.*CUDA[A-Z ]* Version: *\([0-9]*\).*/\1/p')
OLDEST_CARD := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -n | head -1)
CUDA_USABLE := $(if $(filter 3.% 5.% 6.%,$(OLDEST_CARD)),,$(filter-out 10 11,$(CUDA_MAJOR)))
CUDA_EXTRA ?= $(if $(CUDA_USABLE),$(if $(filter 12 7.0 7.2,$(CUDA_MAJOR) $(OLDEST_CARD)),cuda12,cuda13))

comma := ,
RUN := $(if $(VENV),$(VENV)/bin/python,$(PYTHON))
INSTALLED := $(if $(VENV),$(VENV)/.installed-run$(CUDA_EXTRA))
INSTALLED_DEV := $(if $(VENV),$(VENV)/.installed-dev$(CUDA_EXTRA))

LOWEST := .venv-lowest
# Those that meet the libraries most: reading, storing, reports, and every analysis in every way of running it.
QUICK_TESTS ?= tests/io tests/graphs tests/storage tests/stores tests/cli tests/report tests/test_api.py \
	tests/analyses/test_contract.py

GPU_TESTS = $(RUN) -m pytest -m gpu --require-gpu $(PYTEST_FLAGS)
# Host backtraces are off: they keep Python's frames alive, and with them every array that a frame holds.
SANITIZER = compute-sanitizer --target-processes all --error-exitcode 1 --print-limit 0 --show-backtrace device \
	--suppressions tests/sanitizer.xml
# Harary's kernels have plain C names. CuPy's own scans rely on a warp's lockstep, of which racecheck warns.
OWN_KERNELS = --kernel-name-exclude kns=cupy_ --kernel-name-exclude kns=_Z
# racecheck takes minutes over a graph of a million edges, so the tests that have large graphs are left out.
SHARED_MEMORY_TESTS ?= tests/analyses/balance tests/analyses/match tests/kernels/runtime tests/kernels/matching \
	tests/kernels/frustration \
	-k 'not (large_tree or 2200000 or reference_checksums)'

.PHONY: run test test-lowest test-gpu memcheck racecheck lint docs

# While the demo compiles the kernels of its first analysis, an idle core compiles those of the later ones.
run: $(INSTALLED)
	@NUMBA_NUM_THREADS=1 nice $(RUN) -m harary warm cluster triangles balance poles --device cpu >/dev/null 2>&1 & \
	trap "kill $$! 2>/dev/null; wait" EXIT; \
	echo $(RUN) -m harary run configs/demo.yaml; $(RUN) -m harary run configs/demo.yaml

test: $(INSTALLED_DEV)
	$(RUN) -m pytest $(PYTEST_FLAGS)

# The tools of the dev extra have no lower bounds, so they are the newest that suit the rest.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv
	$(LOWEST)/bin/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --output-file $(LOWEST)/versions.txt \
		--extra dask --extra predict --extra stores pyproject.toml
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/versions.txt \
		--editable '.[dask,predict,stores,dev]'
	NUMBA_CACHE_DIR=$(abspath $(LOWEST))/numba $(LOWEST)/bin/python -m pytest $(PYTEST_FLAGS) -m 'not gpu' $(QUICK_TESTS)

test-gpu: $(INSTALLED_DEV)
	$(GPU_TESTS)

memcheck: $(INSTALLED_DEV)
	$(SANITIZER) --tool memcheck --padding 128 $(GPU_TESTS) --timeout 3600 --unpooled

racecheck: $(INSTALLED_DEV)
	$(SANITIZER) --tool racecheck $(OWN_KERNELS) $(GPU_TESTS) $(SHARED_MEMORY_TESTS)

lint: $(INSTALLED_DEV)
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy
	$(if $(VENV),$(VENV)/bin/)lint-imports --no-cache

docs: $(INSTALLED_DEV)
	$(RUN) docs/make_api.py > docs/api.md
	$(RUN) -m harary schema > configs/schema.json

ifneq ($(VENV),)
$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Harary needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(VENV)/bin/pip
	$(RUN) -m pip install --quiet --editable '.$(if $(CUDA_EXTRA),[$(CUDA_EXTRA)])'
	@touch $@

$(INSTALLED_DEV): pyproject.toml | $(VENV)/bin/pip
	$(RUN) -m pip install --quiet --editable '.[dask,predict,stores,dev$(if $(CUDA_EXTRA),$(comma)$(CUDA_EXTRA))]'
	@touch $@ $(INSTALLED)
endif
