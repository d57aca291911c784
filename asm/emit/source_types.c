// The types of source variables, and the structures that they may name.
#include "asm/emit/source_variables.h"

#include "asm/core/hints.h"
#include "asm/core/report.h"

#include <inttypes.h>
#include <string.h>

// Each file on the command line has structures of its own, as it has .file numbers.
static const char *structure_key(Assembler *as, const Expr *name) {
    Text *key = assembler_scratch(as);
    text_printf(key, "%" PRIu32 " %s", name->at.line->file->unit, name->text);
    return text_string(key);
}

static uint32_t find_structure(Assembler *as, const char *key) {
    const uint64_t *number = map_find(&as->structure_numbers, key, strlen(key));
    return number ? (uint32_t)*number : 0;
}

static bool read_base(Assembler *as, const Expr *base, SourceType *type) {
    Type scalar = base->kind == EXPR_QUOTED ? TYPE_COUNT : type_named(base->text, base->length);
    if (scalar != TYPE_COUNT && scalar != TYPE_E2M1) {
        type->scalar = scalar;
        return true;
    }
    type->structure = find_structure(as, structure_key(as, base));
    if (!type->structure) {
        const char *hint = hint_for_suffix(base->text);
        report_error(as, base->at, "unknown type '%s'", base->text);
        report_hint(as, "%s", hint ? hint : "a type is one such as i32 or f32, or a .struct");
    }
    return type->structure != 0;
}

bool read_source_type(Assembler *as, const TypeSyntax *syntax, SourceType *type) {
    *type =
        (SourceType){.pointers = syntax->pointers, .has_wide_pointers = syntax->has_wide_pointers};
    if (!read_base(as, syntax->base, type))
        return false;
    if (syntax->pointers > MAX_POINTER_LEVELS || expr_count(syntax->dimensions) > MAX_DIMENSIONS) {
        report_error(as, syntax->base->at, "a type has at most %d stars and %d dimensions",
                     MAX_POINTER_LEVELS, MAX_DIMENSIONS);
        return false;
    }
    for (const Expr *each = syntax->dimensions; each; each = each->next) {
        int64_t size;
        if (each->kind == EXPR_OMITTED) {
            report_error(as, each->at, "this array needs a size");
            report_hint(as, "if the size is not known, describe a pointer to its first element");
            return false;
        }
        if (!evaluate_integer(as, each, "an array's size", 1, UINT32_MAX, &size))
            return false;
        type->dimensions[type->rank++] = (uint32_t)size;
    }
    if (source_type_bytes(&as->program->structures, type) <= UINT32_MAX)
        return true;
    report_error(as, syntax->base->at, "this type is larger than the address space");
    return false;
}

// Those of different files may have one name, but the program's must differ for `simt dis`.
static const char *unused_name(Assembler *as, Map *used, const char *stem) {
    const char *name = pool_string(as->program->pool, stem);
    for (size_t attempt = as->program->structures.count + 1; map_find(used, name, strlen(name));)
        name = pool_printf(as->program->pool, "%s.%zu", stem, attempt++);
    map_put(used, name, strlen(name), 0);
    return name;
}

static void add_structure(Assembler *as, Map *used, const StructureSyntax *syntax) {
    Structures *structures = &as->program->structures;
    int64_t bytes = 0;
    evaluate_integer(as, syntax->bytes, "a structure's size", 1, UINT32_MAX, &bytes);
    Structure structure = {unused_name(as, used, syntax->name->text), .bytes = (uint32_t)bytes};
    VEC_PUSH(as->program->pool, structures, structure);
    const char *key = structure_key(as, syntax->name);
    uint32_t earlier = find_structure(as, key);
    if (earlier) {
        report_error(as, syntax->name->at, "there are two structures named '%s'",
                     syntax->name->text);
        report_note(as, as->structures.items[earlier - 1].name->at, "the other is here");
    }
    map_put(&as->structure_numbers, key, strlen(key), structures->count);
}

static void add_member(Assembler *as, uint32_t index, const MemberSyntax *syntax) {
    Program *program = as->program;
    Structure *structure = &program->structures.items[index];
    Member member = {.name = pool_string(program->pool, syntax->name->text)};
    int64_t offset;
    if (!read_source_type(as, &syntax->type, &member.type) ||
        !evaluate_integer(as, syntax->offset, "a member's offset", 0, UINT32_MAX, &offset))
        return;
    member.offset = (uint32_t)offset;
    if (source_type_is_structure(&member.type) && member.type.structure > index)
        report_error(as, syntax->type.base->at,
                     "unless it is a pointer, a member can only be of an earlier structure");
    else if (member.offset + source_type_bytes(&program->structures, &member.type) >
             structure->bytes)
        report_error(as, syntax->offset->at, "'%s' goes past the %" PRIu32 " bytes of '%s'",
                     member.name, structure->bytes, structure->name);
    VEC_PUSH(program->pool, &structure->members, member);
}

void emit_structures(Assembler *as) {
    Map used = {.pool = as->pool};
    as->structure_numbers.pool = as->pool;
    VEC_FOR_EACH (syntax, &as->structures)
        add_structure(as, &used, syntax);
    VEC_FOR_EACH (syntax, &as->structures)
        VEC_FOR_EACH (member, &syntax->members)
            add_member(as, (uint32_t)(syntax - as->structures.items), member);
}
