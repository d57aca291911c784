# Builds build/simt and build/libsimt.a. The other targets are in make/*.mk.
# Sources are found by folder, so a new file needs no change here.

BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := 0.1.0

MAKEFLAGS += --no-builtin-rules
.SUFFIXES:
.SECONDARY:
.DELETE_ON_ERROR:

GEN := $(BUILD)/gen
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
PROJECT_CPPFLAGS := -I. -I$(GEN) -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE \
    -DSIMT_VERSION='"$(VERSION)"'
# There, _XOPEN_SOURCE hides what _DEFAULT_SOURCE brings back elsewhere.
ifeq ($(shell uname),Darwin)
PROJECT_CPPFLAGS += -D_DARWIN_C_SOURCE
endif
# Results must be the same bits everywhere, and clang would otherwise fuse a * b + c.
PROJECT_CFLAGS := -std=c11 -ffp-contract=off -fno-math-errno -pthread $(WARNINGS)
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
# Only __cxa_demangle comes from the C++ runtime. GCC's libsupc++ is an archive, so nothing more is
# loaded at start-up. macOS and Emscripten have LLVM's runtime.
CXX_RUNTIME ?= $(if $(filter Darwin emcc,$(shell uname) $(notdir $(CC))),-lc++abi,-lsupc++)
LIB_LIBS := -ljansson -lyaml -lutf8proc $(CXX_RUNTIME) -lm
# The shared libarchive loads libxml2 and ICU, which adds milliseconds to every start of simt. Where
# it can be done, and for `make static`, only the parts that the grader uses are linked in.
ARCHIVE_PARTS := -Wl,--gc-sections -l:libarchive.a -lz -llzma -lbz2 -lzstd -lnettle
ARCHIVE_LIBS ?= $(if $(filter-out /%,$(foreach name,archive z lzma bz2 zstd nettle, \
    $(shell $(CC) -print-file-name=lib$(name).a))),-larchive,$(ARCHIVE_PARTS))
TOOL_LIBS = -ledit -lncursesw $(ARCHIVE_LIBS)

find = $(sort $(shell find $(1) -name '$(2)' -not -path '*/node_modules/*' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call find,$(1),*.c)) \
    $(patsubst %.re,$(BUILD)/obj/%.re.o,$(call find,$(1),*.re)) \
    $(patsubst %.y,$(BUILD)/obj/%.tab.o,$(call find,$(1),*.y))

LIB_FOLDERS := support isa formats asm vm analysis lib
LIB_OBJECTS := $(call objects,$(LIB_FOLDERS))
TOOL_OBJECTS := $(call objects,tools)

# A file named *.simd.c is compiled once for any host, and on x86-64 again for AVX2 and AVX-512.
ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
PROJECT_CPPFLAGS += -DSIMT_HAVE_AVX2
LIB_OBJECTS += $(foreach level,avx2 avx512, \
    $(patsubst %.c,$(BUILD)/obj/%.$(level).o,$(call find,$(LIB_FOLDERS),*.simd.c)))
endif
AVX2_FLAGS := -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt
# Given AVX-512, gcc would move scalar arithmetic into vector registers, where it is slower.
KEEP_SCALARS := $(shell $(CC) -Werror -mno-stv -E -x c /dev/null >/dev/null 2>&1 && echo -mno-stv)
AVX512_FLAGS := $(AVX2_FLAGS) -mavx512f -mavx512dq -mavx512bw -mavx512vl

# `#include "FILE.inc"` gives the bytes of FILE as the body of a C array.
EMBEDDED := $(wildcard vm/machines/*.yaml asm/*/*.s asm/ptx/*/*.s) $(call find,tools,*.in) \
    $(wildcard $(addprefix analysis/profiler/page/*.,css html js))
GENERATED_HEADERS := $(patsubst %.y,$(GEN)/%.tab.h,$(call find,$(LIB_FOLDERS) tools,*.y)) \
    $(EMBEDDED:%=$(GEN)/%.inc)

.PHONY: all clean
all: $(BUILD)/simt

$(BUILD)/simt: $(TOOL_OBJECTS) $(BUILD)/libsimt.a
	$(LINK) -o $@ $^ $(TOOL_LIBS) $(LIB_LIBS) $(LDLIBS)

$(BUILD)/libsimt.a: $(LIB_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.avx2.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -DSIMD_AVX2 $(AVX2_FLAGS) -c $< -o $@

$(BUILD)/obj/%.avx512.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -DSIMD_AVX512 $(AVX512_FLAGS) $(KEEP_SCALARS) -c $< -o $@

# With the checks of UBSan or a fuzzer, its hundreds of functions would take minutes to compile.
$(BUILD)/obj/vm/fastpath/team/behaviour_links%: COMPILE += \
    $(foreach kind,undefined fuzzer-no-link,$(if $(findstring $(kind),$(CFLAGS)),-fno-sanitize=$(kind)))

$(BUILD)/obj/%.o: $(GEN)/%.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# On a new computer these two are the first to fail, so they say all that is missing.
OR_SAY_WHAT_IS_MISSING := || { ONLY_TELL=1 make/install-missing build grammar; exit 1; }

$(GEN)/%.re.c: %.re
	@mkdir -p $(@D)
	re2c -W --no-generation-date -o $@ $< $(OR_SAY_WHAT_IS_MISSING)

$(GEN)/%.tab.c $(GEN)/%.tab.h: %.y
	@mkdir -p $(@D)
	bison -Wall $(WERROR) --header=$(GEN)/$*.tab.h -o $(GEN)/$*.tab.c $< $(OR_SAY_WHAT_IS_MISSING)

$(GEN)/%.inc: %
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

clean:
	rm -rf $(BUILD)

include $(wildcard make/*.mk)
-include $(call find,$(BUILD)/obj,*.d)
