# Installing, the source tarball, and a command that needs no shared libraries.

PREFIX ?= /usr/local
# Only bash expands the ~ in `make install PREFIX=~/.local`.
override PREFIX := $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
INSTALLED = $(DESTDIR)$(PREFIX)

# The archive that is installed is one object in which only simt_* is global, so that names such
# as pool_new cannot clash with those of the program that uses it.
$(BUILD)/public/libsimt.a: $(LIB_OBJECTS)
	@mkdir -p $(@D)
ifeq ($(shell uname),Darwin)
	$(LD) -r -exported_symbol '_simt_*' -o $(@D)/simt.o $^
else
	$(LD) -r -o $(@D)/simt.o $^
	objcopy --wildcard --keep-global-symbol='simt_*' $(@D)/simt.o
endif
	@rm -f $@
	$(AR) qcs $@ $(@D)/simt.o

# The same objects make the shared library, which exports only what simt.h declares. The number in
# its name rises only if a program that was linked with it would stop working.
$(LIB_OBJECTS): PROJECT_CFLAGS += -fPIC -fvisibility=hidden
EXPORTS := $(BUILD)/public/exports
ifeq ($(shell uname),Darwin)
SHARED := libsimt.0.dylib
SHARED_LINK := libsimt.dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(SHARED) -Wl,-exported_symbol,'_simt_*'
else
SHARED := libsimt.so.0
SHARED_LINK := libsimt.so
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED) -Wl,--version-script,$(EXPORTS)
endif

$(EXPORTS):
	@mkdir -p $(@D)
	echo '{ global: simt_*; local: *; };' > $@

$(BUILD)/public/$(SHARED): $(LIB_OBJECTS) $(EXPORTS)
	$(LINK) $(SHARED_FLAGS) -o $@ $(LIB_OBJECTS) $(LIB_LIBS) $(LDLIBS)

$(BUILD)/public/simt.1: $(BUILD)/simt
	@mkdir -p $(@D)
	$< help --man > $@

$(BUILD)/public/simt.bash: $(BUILD)/simt
	@mkdir -p $(@D)
	$< help --completion > $@

# $(call install_file,MODE,FILE,PATH UNDER THE PREFIX)
install_file = install -d "$(INSTALLED)/$(dir $(3))" && install -m $(1) $(2) "$(INSTALLED)/$(3)"

.PHONY: install uninstall
install: all $(addprefix $(BUILD)/public/,libsimt.a $(SHARED) simt.1 simt.bash)
	$(call install_file,755,$(BUILD)/simt,bin/simt)
	$(call install_file,644,$(BUILD)/public/libsimt.a,lib/libsimt.a)
	$(call install_file,755,$(BUILD)/public/$(SHARED),lib/$(SHARED))
	ln -sf $(SHARED) "$(INSTALLED)/lib/$(SHARED_LINK)"
	$(call install_file,644,lib/simt.h,include/simt.h)
	$(call install_file,644,$(BUILD)/public/simt.1,share/man/man1/simt.1)
	$(call install_file,644,$(BUILD)/public/simt.bash,share/bash-completion/completions/simt)
ifeq ($(shell uname),Linux)
	$(call install_file,644,$(BUILD)/cuda/libcudart_static.a,lib/simt/cuda/libcudart_static.a)
	$(call install_file,755,$(BUILD)/cuda/libcudart.so.13,lib/simt/cuda/libcudart.so.13)
	ln -sf libcudart.so.13 "$(INSTALLED)/lib/simt/cuda/libcudart.so"
endif
	install -d "$(INSTALLED)/lib/simt/cuda"
	cp -R $(BUILD)/cuda/include "$(INSTALLED)/lib/simt/cuda"
	install -d "$(INSTALLED)/lib/pkgconfig" "$(INSTALLED)/share/doc/simt/editors"
	printf '%s\n' "prefix=$$(echo "$(PREFIX)" | sed 's/ /\\ /g')" '' 'Name: simt' \
	    'Description: Assemble, run and time programs for a small GPU' 'Version: $(VERSION)' \
	    'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -Wl,-rpath,$${prefix}/lib -lsimt' \
	    'Libs.private: $(LIB_LIBS) -pthread' > "$(INSTALLED)/lib/pkgconfig/simt.pc"
	cp -R README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs examples "$(INSTALLED)/share/doc/simt"
	cp -R tools/editors/vim tools/editors/vscode "$(INSTALLED)/share/doc/simt/editors"
	[ ! -f $(PAGE) ] || cp $(PAGE) "$(INSTALLED)/share/doc/simt/playground.html"
	chmod -R a+rX "$(INSTALLED)/lib/pkgconfig/simt.pc" "$(INSTALLED)/lib/simt" \
	    "$(INSTALLED)/share/doc/simt"
# Under sudo, what was built just now would be root's, and the next make could not replace it.
	[ -z "$$SUDO_UID" ] || chown -R "$$SUDO_UID:$$SUDO_GID" $(BUILD)/public || true
# The loader finds a library in /usr/local/lib only through its cache.
ifeq ($(shell uname) $(INSTALLED),Linux /usr/local)
	ldconfig || true
endif

uninstall:
	cd "$(INSTALLED)" && rm -rf bin/simt lib/libsimt.a lib/$(SHARED) lib/$(SHARED_LINK) \
	    lib/simt lib/pkgconfig/simt.pc include/simt.h \
	    share/man/man1/simt.1 share/bash-completion/completions/simt share/doc/simt

# A tarball carries what re2c and Bison wrote, in generated/. That is used in their place for as
# long as the grammars are the ones that it was made from.
LEXERS := $(call find,$(LIB_FOLDERS) tools,*.re)
PARSERS := $(call find,$(LIB_FOLDERS) tools,*.y)
FROM_GRAMMARS := $(LEXERS:%=%.c) $(PARSERS:%.y=%.tab.c) $(PARSERS:%.y=%.tab.h)
SUM_GRAMMARS := cat /dev/null $(LEXERS) $(PARSERS) | cksum
SHIPPED := $(if $(wildcard generated/cksum),$(shell $(SUM_GRAMMARS) | cmp -s - generated/cksum && echo yes))

ifdef SHIPPED
$(FROM_GRAMMARS:%=$(GEN)/%): $(GEN)/%: generated/%
	@mkdir -p $(@D)
	cp $< $@
endif

RELEASE := simt-$(VERSION)
LIST_SOURCES := $(if $(wildcard .git),git ls-files,find . \( -path './build*' -o -path ./generated \
    -o -name node_modules -o -name __pycache__ \) -prune -o ! -type d -print)

.PHONY: dist
dist: $(FROM_GRAMMARS:%=$(GEN)/%)
	rm -rf $(BUILD)/$(RELEASE)
	mkdir -p $(BUILD)/$(RELEASE)/generated
	$(LIST_SOURCES) > $(BUILD)/sources.txt
	tar -cf $(BUILD)/sources.tar -T $(BUILD)/sources.txt
	tar -xf $(BUILD)/sources.tar -C $(BUILD)/$(RELEASE)
	tar -cf - -C $(GEN) $(FROM_GRAMMARS) | tar -xf - -C $(BUILD)/$(RELEASE)/generated
	$(SUM_GRAMMARS) > $(BUILD)/$(RELEASE)/generated/cksum
	tar -czf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD) $(RELEASE)
	rm -rf $(BUILD)/$(RELEASE) $(BUILD)/sources.txt $(BUILD)/sources.tar
	@echo "Wrote $(BUILD)/$(RELEASE).tar.gz"

# Runs on any Linux for the same processor. The last libraries are those that libedit needs.
.PHONY: static
static: $(BUILD)/static/simt

$(BUILD)/static/simt: $(TOOL_OBJECTS) $(BUILD)/libsimt.a
	@mkdir -p $(@D)
	$(LINK) -static -s -o $@ $^ $(TOOL_LIBS) $(LIB_LIBS) -ltinfo -lbsd -lmd $(LDLIBS)
