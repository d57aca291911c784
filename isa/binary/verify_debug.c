// Checks what a binary says about %names, source variables and macros. The debugger trusts it.
#include "isa/binary/verify.h"

static bool type_is_valid(const Program *program, const SourceType *type) {
    bool is_valid = type->scalar < TYPE_COUNT && type->structure <= program->structures.count &&
                    type->pointers <= MAX_POINTER_LEVELS && type->rank <= MAX_DIMENSIONS &&
                    (type->pointers || !type->has_wide_pointers);
    return is_valid && source_type_bytes(&program->structures, type) - 1 < UINT32_MAX;
}

static bool structure_is_valid(const Program *program, uint32_t index) {
    const Structure *structure = &program->structures.items[index];
    VEC_FOR_EACH (member, &structure->members)
        if (!member->name || !type_is_valid(program, &member->type) ||
            (source_type_is_structure(&member->type) && member->type.structure > index) ||
            member->offset + source_type_bytes(&program->structures, &member->type) >
                structure->bytes)
            return false;
    return structure->name && structure->bytes > 0;
}

static bool part_is_valid(const Program *program, const Function *function, const Operand *part,
                          uint64_t words) {
    const NameHome *home =
        part->index < function->names.count ? &function->names.items[part->index] : NULL;
    switch (part->kind) {
    case OPERAND_NONE: return true;
    case OPERAND_REGISTER:
        return part->index == REGISTER_SP ? words == 1 : part->index + words <= MAX_REGISTERS;
    case OPERAND_SPECIAL: return part->index < SPECIAL_COUNT && words == 1;
    case OPERAND_ARGUMENT:
        VEC_FOR_EACH (parameter, &function->parameters)
            if (function->is_kernel && parameter->word == part->index)
                return words <= type_words(parameter_value_type(parameter));
        return false;
    case OPERAND_NAME:
        return home && home->name[0] == '%' && part->bits < home->words &&
               part->bits + words <= home->words;
    case OPERAND_LOCAL: return home && home->name[0] != '%' && home->in_frame && words <= 2;
    default: return operand_is_fixed(program, part) && words <= 2;
    }
}

static bool variable_is_valid(const Program *program, const Function *function,
                              const SourceVariable *variable) {
    if (!variable->name || !type_is_valid(program, &variable->type) ||
        variable->first < function->first || variable->end > function->end + 1 ||
        variable->places.count == 0)
        return false;
    uint64_t words = source_type_words(&program->structures, &variable->type);
    VEC_FOR_EACH (place, &variable->places)
        if (!part_is_valid(program, function, &place->base, place->is_address ? 1 : words) ||
            !part_is_valid(program, function, &place->index, 1) ||
            !part_is_valid(program, function, &place->offset, 1) || place->scale_shift > 4)
            return false;
    return true;
}

static const char *function_error(const Program *program, const Function *function) {
    VEC_FOR_EACH (home, &function->names)
        if (home->name[0] == '%' && home->words > 4)
            return "a name has more than four words";
    VEC_FOR_EACH (span, &function->name_spans)
        if (span->name >= function->names.count || span->first < function->first ||
            span->end > function->end)
            return "a name is held outside its function";
    VEC_FOR_EACH (variable, &function->variables)
        if (!variable_is_valid(program, function, variable))
            return "a source variable has no valid type or place";
    return NULL;
}

const char *debug_info_verify(const Program *program) {
    for (uint32_t i = 0; i < program->structures.count; i++)
        if (!structure_is_valid(program, i))
            return "a structure has no valid size or members";
    for (uint32_t i = 0; i < program->expansions.count; i++) {
        const ExpansionSite *site = &program->expansions.items[i];
        if (!site->what || site->file - 1 >= program->files.count || site->outer > i)
            return "a macro is used in no source file";
    }
    VEC_FOR_EACH (line, &program->lines)
        if (line->expansion > program->expansions.count)
            return "a line comes from no macro";
    const char *error = NULL;
    for (size_t i = 0; !error && i < program->functions.count; i++)
        error = function_error(program, &program->functions.items[i]);
    return error;
}
