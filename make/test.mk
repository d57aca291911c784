# The lit suites, and the C programs that some of them run.

# test/SUITE/NAME.c becomes the command NAME in RUN lines. A folder test/SUITE/NAME.program/
# does the same for a program of several files.
TEST_PROGRAMS :=
define test_program
TEST_PROGRAMS += $(BUILD)/test-bin/$(1)
$(BUILD)/test-bin/$(1): $(patsubst %.c,$(BUILD)/obj/%.o,$(2)) $(BUILD)/libsimt.a
	@mkdir -p $$(@D)
	$$(LINK) -o $$@ $$^ $$(LIB_LIBS) $$(LDLIBS)
endef
$(foreach file,$(filter-out test/fuzz/% $(wildcard test/*/Inputs/*.c),$(wildcard bench/*.c test/*/*.c test/*/*/*.c)), \
    $(eval $(call test_program,$(basename $(notdir $(file))),$(file))))
$(foreach folder,$(wildcard test/*/*/*.program), \
    $(eval $(call test_program,$(basename $(notdir $(folder))),$(wildcard $(folder)/*.c))))

TESTS ?= test
LIT_FLAGS ?= -sv

# Runs the tests with what is installed: `make check TESTS=test/asm` runs one suite.
.PHONY: check
check: $(BUILD)/simt $(TEST_PROGRAMS)
	test/lit $(LIT_FLAGS) --param build=$(abspath $(BUILD)) $(TESTS)
