# The sample course's compiler, which its tests run as the command kelpc. It is built by its own
# Makefile, but with this project's warnings and flags.

COURSE := examples/course
COURSE_SOURCES := $(COURSE)/prepare $(COURSE)/compiler/Makefile \
    $(call find,$(COURSE)/compiler/front $(COURSE)/compiler/back,*.*)

check: $(BUILD)/test-bin/kelpc

$(BUILD)/test-bin/kelpc: $(COURSE_SOURCES)
	@rm -rf $(BUILD)/course && mkdir -p $(@D)
	$(COURSE)/prepare $(BUILD)/course
	$(MAKE) -C $(BUILD)/course/reference CFLAGS='$(WARNINGS) $(CFLAGS)'
	cp $(BUILD)/course/reference/kelpc $@

# The starter has no front end of its own until it is prepared.
$(BUILD)/tidy/$(COURSE)/starter/%.ok: PROJECT_CPPFLAGS += -I$(COURSE)/compiler/front
