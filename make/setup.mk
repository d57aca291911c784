# The targets for a new computer. Each installs what it lacks, and then builds.

# A second make does the building, since this one looked for a compiler before there was one.
CORES := $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
QUIETLY = -s --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))
INSTALL_MISSING = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' make/install-missing build

.PHONY: demo test test-all test-packaging test-notebook
demo:
	@$(INSTALL_MISSING) $(if $(SHIPPED),,grammar)
	@echo "Building $(BUILD)/simt, which takes a few minutes the first time..."
	@$(MAKE) $(QUIETLY) all
	@echo
	$(BUILD)/simt run examples/saxpy.s

test:
	@$(INSTALL_MISSING) grammar test
	@echo "Building $(BUILD)/simt and the tests..."
	@$(MAKE) $(QUIETLY) check

# Adds the tests that say `REQUIRES: all`, which need a browser, Node or Vim.
test-all:
	@$(INSTALL_MISSING) grammar test browser
	@$(MAKE) $(QUIETLY) node-modules check LIT_FLAGS='$(LIT_FLAGS) --param features=all'

# Builds everything again from a tarball and from a clone, which is too slow for `make test`.
test-packaging:
	@$(INSTALL_MISSING) grammar test packaging
	@$(MAKE) $(QUIETLY) check TESTS=test/packaging LIT_FLAGS='$(LIT_FLAGS) --param features=packaging'

# Runs the example notebook and the %%simt cell in Jupyter's kernel.
test-notebook:
	@$(INSTALL_MISSING) grammar test notebook
	@$(MAKE) $(QUIETLY) check TESTS=test/hosts/python/notebooks.py LIT_FLAGS='$(LIT_FLAGS) --param features=notebook'
