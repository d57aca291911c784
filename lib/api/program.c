// Assembling a handle's program, and changing the initial values of its globals.
#include "lib/api/handle.h"

#include "isa/binary.h"

#include <string.h>

// NULL, with an error, unless the program has such a global of exactly that size.
static Variable *global_to_set(Pool *scratch, Program *program, const char *name, size_t length,
                               Diagnostics *diagnostics) {
    uint32_t index = find_global(scratch, program, name, diagnostics);
    if (index == NO_INDEX)
        return NULL;
    Variable *variable = &program->variables.items[index];
    if (variable->bytes == length)
        return variable;
    diag_error(diagnostics, NO_SPAN, "'%s' holds %u bytes, but simt_set_global gave it %zu", name,
               variable->bytes, length);
    return NULL;
}

static Initial initial_bytes(const char *bytes, size_t length) {
    return (Initial){.kind = INITIAL_BYTES, .bytes = (const uint8_t *)bytes, .byte_count = length};
}

SimtStatus handle_assemble(const Simt *simt, Pool *pool, Program **program,
                           Diagnostics *diagnostics) {
    if (simt->inputs.count == 0) {
        diag_error(diagnostics, NO_SPAN,
                   "there is no program: call simt_add_file or simt_add_bytes first");
        return SIMT_BAD_USAGE;
    }
    Loaded loaded;
    LoadResult result =
        load_program(pool, &simt->inputs, &simt->options.settings, &loaded, diagnostics);
    if (result != LOAD_OK)
        return status_of_load(result);
    VEC_FOR_EACH (value, &simt->globals) {
        Variable *variable =
            global_to_set(pool, loaded.program, value->name, value->length, diagnostics);
        if (!variable)
            return SIMT_BAD_USAGE;
        // The handle's own program never outlasts the handle's bytes, so it can share them.
        bool shares = pool == simt->built.pool;
        variable->initial = initial_bytes(
            shares ? value->bytes : pool_copy(pool, value->bytes, value->length), value->length);
    }
    if (simt->options.names_from)
        shorten_file_names(loaded.program, simt->options.names_from);
    if (simt->options.strip)
        program_strip(loaded.program);
    *program = loaded.program;
    return SIMT_OK;
}

SimtStatus handle_build(Simt *simt, Call *call) {
    (void)call;
    if (simt->built.program)
        return SIMT_OK;
    handle_forget_program(simt); // What a failed attempt left.
    simt->built.pool = pool_new(simt->pool);
    return handle_assemble(simt, simt->built.pool, &simt->built.program, &simt->diagnostics);
}

SimtStatus simt_assemble(Simt *simt) {
    return call_make(simt, &(Call){.work = handle_build});
}

static SimtStatus get_binary(Simt *simt, Call *call) {
    SimtStatus status = handle_build(simt, call);
    if (status != SIMT_OK)
        return status;
    Text *binary = &simt->built.binary;
    if (binary->length == 0) {
        binary->pool = simt->built.pool;
        binary_write(simt->built.program, binary);
    }
    call->bytes = binary->bytes;
    call->length = binary->length;
    return SIMT_OK;
}

SimtStatus simt_get_binary(Simt *simt, const void **bytes, size_t *length) {
    return call_for_bytes(simt, &(Call){.work = get_binary}, bytes, length);
}

// Takes back what an earlier simt_set_global gave.
static void remove_global(Simt *simt, const char *name) {
    VEC_FOR_EACH (value, &simt->globals) {
        if (strcmp(value->name, name) == 0) {
            pool_free((char *)value->name);
            pool_free((char *)value->bytes);
            size_t after = --simt->globals.count - (size_t)(value - simt->globals.items);
            memmove(value, value + 1, after * sizeof *value);
            return;
        }
    }
}

static SimtStatus set_global(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_set_global needs a name");
    if (!call->bytes) {
        remove_global(simt, call->name);
        handle_forget_program(simt);
        return SIMT_OK;
    }
    SimtStatus status = handle_build(simt, call);
    if (status != SIMT_OK)
        return status;
    Variable *variable = global_to_set(call->scratch, simt->built.program, call->name, call->length,
                                       &simt->diagnostics);
    if (!variable)
        return SIMT_BAD_USAGE;
    // The bytes may be a result of the last run, so they are copied before it is forgotten.
    Input value = {pool_string(simt->pool, call->name),
                   pool_copy(simt->pool, call->bytes, call->length), call->length};
    handle_forget_results(simt);
    remove_global(simt, value.name);
    VEC_PUSH(simt->pool, &simt->globals, value);
    variable->initial = initial_bytes(value.bytes, value.length);
    simt->built.binary.length = 0;
    return SIMT_OK;
}

SimtStatus simt_set_global(Simt *simt, const char *name, const void *bytes, size_t length) {
    return call_make(simt, &(Call){set_global, .name = name, .bytes = bytes, .length = length});
}
