# The Python package. `make python` puts it in build/python, from which pip makes its wheel.

PACKAGE := $(BUILD)/python/simt
PACKAGE_SOURCES := $(wildcard hosts/python/simt/*.py) hosts/python/simt/py.typed

.PHONY: python python-for-pip
python: $(PACKAGE)/libsimt.so $(PACKAGE)/cuda-to-ptx $(PACKAGE)/py.typed $(PACKAGE)/cuda

check: python

# pip has no terminal on which to ask for a password, so this only says what is missing.
python-for-pip:
	@ONLY_TELL=1 CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' make/install-missing library $(if $(SHIPPED),,grammar)
	@$(MAKE) python

# A folder's time changes when a file leaves it, so that none lingers in a wheel.
$(PACKAGE)/py.typed: $(PACKAGE_SOURCES) hosts/python/simt
	@mkdir -p $(@D)
	rm -f $(@D)/*.py
	cp $(PACKAGE_SOURCES) $(@D)

$(PACKAGE)/cuda: $(CUDA_HEADERS) $(CUDA_ALIASES)
	rm -rf $@
	mkdir -p $@
	cp -R $(BUILD)/cuda/include $@

# The libraries go inside, so that the wheel needs none where it is installed. A system whose
# archives are missing, or were not compiled for that, links the shared ones.
link_whole = $(1) $(patsubst -l%,-l:lib%.a,$(filter-out -lm,$(LIB_LIBS))) -lm $(LDLIBS) 2>/dev/null || \
    $(1) $(LIB_LIBS) $(LDLIBS)
WITHOUT_DEBUG := -Wl,-S

$(PACKAGE)/libsimt.so: $(LIB_OBJECTS) $(EXPORTS)
	@mkdir -p $(@D)
	$(call link_whole,$(LINK) $(SHARED_FLAGS) $(WITHOUT_DEBUG) -o $@ $(LIB_OBJECTS))

# It is an archive so that the program takes only what it calls.
$(BUILD)/obj/tools/cc.a: $(call objects,tools/cc tools/common) \
    $(BUILD)/obj/tools/grader/base/tree.o
	@rm -f $@
	$(AR) qcs $@ $^

$(PACKAGE)/cuda-to-ptx: $(BUILD)/obj/hosts/python/cuda_to_ptx.o $(BUILD)/obj/tools/cc.a $(BUILD)/libsimt.a
	@mkdir -p $(@D)
	$(call link_whole,$(LINK) $(WITHOUT_DEBUG) -o $@ $^)

# Beside the library, memcpy and Numba's simulator.
.PHONY: bench-python
bench-python: python $(BUILD)/test-bin/launch-cost
	PYTHONPATH=$(BUILD)/python test/bin/numpy-python -B bench/from_python.py --build $(BUILD) $(BENCH_FLAGS)
