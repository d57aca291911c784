# `make lint` runs every linter. `make format` mends what lint-format finds.

LINTED_FOLDERS := $(LIB_FOLDERS) tools hosts test bench examples
# The sample course's compiler leaves generated C in its own folder, if it is built there.
linted = $(filter-out examples/course/compiler/build/%,$(call find,$(LINTED_FOLDERS),$(1)))
LINTED_C := $(call linted,*.c)
LINTED_HEADERS := $(call linted,*.h)
LINTERS := lint-format lint-tidy lint-python lint-types lint-shell lint-includes lint-js \
    lint-playground

.PHONY: lint format $(LINTERS)
lint: $(LINTERS)

lint-format:
	clang-format --dry-run --Werror $(LINTED_C) $(LINTED_HEADERS)

format:
	clang-format -i $(LINTED_C) $(LINTED_HEADERS)

# Each file has a stamp of its own, so that `make -j` shares them out and skips what has passed.
lint-tidy: $(LINTED_C:%=$(BUILD)/tidy/%.ok) \
    $(patsubst $(BUILD)/obj/%.avx2.o,$(BUILD)/tidy/%.c.avx2.ok,$(filter %.avx2.o,$(LIB_OBJECTS))) \
    $(patsubst $(BUILD)/obj/%.avx512.o,$(BUILD)/tidy/%.c.avx512.ok,$(filter %.avx512.o,$(LIB_OBJECTS)))

# The analyser gives up on a function after a third of its usual steps, so that CI ends in time.
TIDY = clang-tidy --quiet $< -- $(PROJECT_CPPFLAGS) -idirafter lib $(PROJECT_CFLAGS) -Werror \
    -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=75000

$(BUILD)/tidy/%.ok: % $(LINTED_HEADERS) .clang-tidy | $(GENERATED_HEADERS)
	$(TIDY)
	@mkdir -p $(@D) && touch $@

$(BUILD)/tidy/%.c.avx2.ok: %.c $(LINTED_HEADERS) .clang-tidy | $(GENERATED_HEADERS)
	$(TIDY) -DSIMD_AVX2 $(AVX2_FLAGS)
	@mkdir -p $(@D) && touch $@

$(BUILD)/tidy/%.c.avx512.ok: %.c $(LINTED_HEADERS) .clang-tidy | $(GENERATED_HEADERS)
	$(TIDY) -DSIMD_AVX512 $(AVX512_FLAGS)
	@mkdir -p $(@D) && touch $@

# Scripts have no extension, so their first lines say what they are.
scripts = $(shell find .ci make $(LINTED_FOLDERS) -name node_modules -prune -o -type f -perm -u+x \
    -exec awk 'FNR == 1 && /^\043!.*$(1)/ { print FILENAME }' {} +)

lint-python:
	flake8 $(sort $(call find,$(LINTED_FOLDERS) docs make,*.py) $(call scripts,python))

# Python that is not a test has type annotations.
TYPED_PYTHON := $(call find,make bench tools hosts examples docs,*.py)

lint-types:
	mypy --strict --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON)

# JavaScript has its types in JSDoc comments. Each tsconfig.json covers code for one host.
lint-js: node-modules
	for project in $(call find,analysis tools test,tsconfig.json); do npx tsc -p $$project || exit; done
	npx eslint --max-warnings 0 --no-error-on-unmatched-pattern analysis tools test bench

# SC2093 objects to an `exec` in a loop that takes the first match.
lint-shell:
	shellcheck --severity=warning --exclude=SC2093 $(call scripts,sh$$)

lint-includes:
	make/check-includes.py
