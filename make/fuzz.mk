# libFuzzer under ASan and UBSan. Each test/fuzz/NAME.c is a target. See CONTRIBUTING.md.
#
#     make fuzz                                    every target, for ten minutes each
#     make fuzz FUZZ_TARGETS=elf FUZZ_SECONDS=60   one of them, for a minute
#     make fuzz-briefly                            a fixed seed and a fixed number of inputs

ALL_FUZZ_TARGETS := $(basename $(notdir $(wildcard test/fuzz/*.c)))
FUZZ_TARGETS ?= $(ALL_FUZZ_TARGETS)
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_BUILD ?= build/fuzz
FUZZ_CFLAGS := -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
    -fno-sanitize-recover=all -DSIMT_FUZZING
FUZZ = python3 -B test/fuzz/Inputs/fuzz.py $(BUILD)/simt $(FUZZ_BUILD) $(FUZZ_TARGETS)

.PHONY: fuzz fuzz-briefly fuzzers
fuzz: fuzzers
	$(FUZZ) --seconds $(FUZZ_SECONDS)

fuzz-briefly: fuzzers
	$(FUZZ) --inputs 1500

# The plain command makes the seeds. A second make builds everything again, instrumented.
fuzzers: $(BUILD)/simt
	@$(MAKE) $(QUIETLY) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
	    $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzzers/%)

# A target that needs objects from tools/ names them as further prerequisites.
$(ALL_FUZZ_TARGETS:%=$(BUILD)/fuzzers/%): $(BUILD)/fuzzers/%: $(BUILD)/obj/test/fuzz/%.o \
    $(BUILD)/libsimt.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIB_LIBS) $(LDLIBS)

$(BUILD)/fuzzers/dap_framing: $(BUILD)/obj/tools/debugger/dap/framing.o
$(BUILD)/fuzzers/machine: private LDFLAGS += -Wl,--wrap=file_read
