#include "isa/program.h"

#include "support/demangle.h"

#include <inttypes.h>
#include <string.h>

Program *program_new(Pool *parent) {
    Pool *pool = pool_new(parent);
    Program *program = NEW(pool, Program);
    program->pool = pool;
    program->stack_bytes = DEFAULT_STACK_BYTES;
    return program;
}

void program_strip(Program *program) {
    program->lines.count = program->labels.count = program->files.count = 0;
    program->unset_names.count = program->local_uses.count = program->bare_returns.count = 0;
    program->expansions.count = program->structures.count = 0;
    program->independent_lanes = false;
    VEC_FOR_EACH (function, &program->functions) {
        function->position = (Position){0};
        function->used_names = false;
        function->names.count = function->name_spans.count = function->variables.count = 0;
        // Only a kernel's code refers to its parameters by name.
        if (!function->is_kernel)
            VEC_FOR_EACH (parameter, &function->parameters)
                parameter->name = NULL;
    }
    VEC_FOR_EACH (variable, &program->variables)
        variable->position = (Position){0};
    VEC_FOR_EACH (step, &program->steps)
        step->position = (Position){0};
}

uint32_t program_find_variable(const Program *program, const char *name) {
    for (uint32_t i = 0; i < program->variables.count; i++)
        if (strcmp(program->variables.items[i].name, name) == 0)
            return i;
    return NO_INDEX;
}

uint32_t program_find_function(const Program *program, const char *name) {
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (strcmp(program->functions.items[i].name, name) == 0)
            return i;
    return NO_INDEX;
}

uint32_t program_function_at(const Program *program, uint32_t instruction) {
    // The first function that ends after it; empty ones are passed over.
    size_t low = 0, high = program->functions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (program->functions.items[middle].end <= instruction)
            low = middle + 1;
        else
            high = middle;
    }
    return low < program->functions.count ? (uint32_t)low : NO_INDEX;
}

const Variable *program_global_at(const Program *program, uint32_t address) {
    VEC_FOR_EACH (variable, &program->variables)
        if (variable->space == SPACE_GLOBAL && address - variable->address < variable->bytes)
            return variable;
    return NULL;
}

uint64_t operand_value(const Program *program, const Operand *operand) {
    uint64_t address;
    switch (operand->kind) {
    case OPERAND_VARIABLE: address = program->variables.items[operand->index].address; break;
    case OPERAND_FUNCTION: address = function_address(program, operand->index); break;
    default: return operand->bits;
    }
    return (uint32_t)(address + operand->bits); // Addresses wrap at 32 bits.
}

Place program_place(const Program *program, Position position) {
    if (position.file == 0 || position.file > program->files.count)
        return (Place){0};
    return (Place){program->files.items[position.file - 1], position.line, position.column};
}

Line program_line(const Program *program, uint32_t instruction) {
    return instruction < program->lines.count ? program->lines.items[instruction] : (Line){0};
}

bool program_line_is_translated(const Program *program, Line line) {
    return line.assembly.file && line.origin.file &&
           program->files.items[line.assembly.file - 1]->is_translated;
}

Line program_user_line(const Program *program, uint32_t instruction) {
    Line line = program_line(program, instruction);
    return program_line_is_translated(program, line) ? (Line){.assembly = line.origin} : line;
}

void variable_name_element(const Variable *variable, uint64_t offset, Text *name) {
    uint64_t element = offset / type_bytes(variable->type);
    uint64_t indexes[MAX_DIMENSIONS];
    for (unsigned i = variable->rank; i-- > 1;) {
        uint32_t length = variable->dimensions[i] ? variable->dimensions[i] : 1;
        indexes[i] = element % length;
        element /= length;
    }
    indexes[0] = element; // The first index is the one that runs past the end.

    text_add(name, demangle(name->pool, variable->name));
    unsigned shown = variable->rank == 0 && element > 0 ? 1 : variable->rank;
    for (unsigned i = 0; i < shown; i++)
        text_printf(name, "[%" PRIu64 "]", indexes[i]);
}

// Signs may differ, and a pointer to bytes may point to anything. A guess comes from how much the
// kernel copies at a time, so it rules out only elements that are wider than that.
bool parameter_may_point_to(const Parameter *pointer, Type element) {
    Type wanted = pointer->type;
    if (wanted == TYPE_U8 || wanted == TYPE_I8)
        return true;
    if (type_bytes(wanted) == 2 && element == TYPE_U16) // .npy files hold bf16 as bits.
        return true;
    if (pointer->type_is_guess)
        return type_bytes(element) <= type_bytes(wanted);
    if (type_table[wanted].is_float || type_table[element].is_float)
        return element == wanted;
    return type_bytes(element) == type_bytes(wanted);
}
