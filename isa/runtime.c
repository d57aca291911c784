#include "isa/runtime.h"

#include "isa/layout.h"
#include "isa/values.h"
#include "support/arith.h"

#include <string.h>

// They go by name, so that a binary, and the source that `simt dis` makes of it, work too.
static uint32_t find_global(const Program *program, const char *name, Type type) {
    uint32_t index = program_find_variable(program, name);
    const Variable *found = index == NO_INDEX ? NULL : &program->variables.items[index];
    return found && found->space == SPACE_GLOBAL && found->type == type ? index : NO_INDEX;
}

bool runtime_reads_input(const Program *program) {
    return find_global(program, "simt.input", TYPE_U32) != NO_INDEX;
}

bool runtime_depends_on_order(const Program *program) {
    return runtime_reads_input(program) || find_global(program, "simt.heap", TYPE_U32) != NO_INDEX;
}

bool runtime_set_input(Program *program, const void *bytes, size_t length,
                       Diagnostics *diagnostics) {
    uint32_t index = find_global(program, "simt.input", TYPE_U32);
    if (index == NO_INDEX)
        return true;
    Variable *input = &program->variables.items[index];
    uint32_t words = 1 + (uint32_t)divide_up(min_u64(length, MAX_INPUT_BYTES), 4);
    if (length > MAX_INPUT_BYTES || !layout_resize_global(program, input, 4 * words)) {
        diag_error(diagnostics, NO_SPAN, "there is no room for %zu bytes of input", length);
        return false;
    }
    uint8_t *contents = pool_alloc(program->pool, words, 4);
    element_write(TYPE_U32, contents, 0, length);
    if (length > 0)
        memcpy(contents + 4, bytes, length);
    input->rank = 1;
    input->dimensions[0] = words;
    input->initial =
        (Initial){.kind = INITIAL_BYTES, .bytes = contents, .byte_count = input->bytes};
    return true;
}

void runtime_find_heap(const Program *program, const Variable **heap, const Variable **map) {
    const Variable *variables = program->variables.items;
    uint32_t cells = find_global(program, "simt.heap", TYPE_U32);
    uint32_t bits = find_global(program, "simt.heap_map", TYPE_U32);
    if (cells == NO_INDEX || bits == NO_INDEX ||
        divide_up(variables[cells].bytes, 16 * 8) > variables[bits].bytes)
        return;
    *heap = &variables[cells];
    *map = &variables[bits];
}

// Their names give way to a program's own, but only they keep the count of cells.
bool runtime_keeps_heap(const Program *program, const Function *function) {
    for (uint32_t at = function->first; at < function->end; at++) {
        const Operand *place = &program->code.items[at].operands[SLOT_OFFSET];
        if (place->kind == OPERAND_VARIABLE &&
            strcmp(program->variables.items[place->index].name, "simt.heap_used") == 0)
            return true;
    }
    return false;
}

uint32_t runtime_exit_variable(const Program *program) {
    return find_global(program, "simt.exit_code", TYPE_U64);
}

bool runtime_exit_code(const uint8_t *bytes, int32_t *code) {
    uint64_t word = element_read(TYPE_U64, bytes, 0);
    *code = (int32_t)word;
    return word != 0;
}
