# Which lines of isa/, asm/ and vm/ the tests run.

COVERAGE_BUILD := $(BUILD)/coverage

# Counting makes each run write files, which the tests of limits and of the sandbox forbid. So
# those may fail here, and what they alone reach is not counted.
.PHONY: coverage
coverage:
	find $(COVERAGE_BUILD) -name '*.gcda' -delete 2>/dev/null || true
	-$(MAKE) $(QUIETLY) BUILD=$(COVERAGE_BUILD) CC=gcc CFLAGS='-O1 --coverage' LIT_FLAGS=-q check
	python3 -B make/coverage.py $(COVERAGE_BUILD) isa formats asm vm
