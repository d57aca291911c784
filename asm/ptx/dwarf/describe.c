// Walks each function's scopes for its variables, and puts what is known of them in order.
#include "asm/ptx/dwarf/describe.h"

#include "asm/ptx/dwarf/places.h"
#include "asm/ptx/dwarf/types.h"
#include "isa/spelling.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

// A variable, and how far its notes have been written.
typedef struct Listed {
    DescribedVariable described;
    size_t order, next_place;
    struct Listed *hides;
    bool is_hidden, is_out_of_date;
} Listed;

typedef struct {
    Translation *translation;
    const Dwarf *dwarf;
    DwarfTypes types;
    Map data;
    VEC(const DwarfEntry *) globals; // Those whose types a .global cannot give.

    // The routine.
    Pool *pool;
    Routine *routine;
    Subject subject;
    VEC(Listed) variables;
} Describer;

static void add_variable(Describer *describer, const DwarfEntry *entry, OpRange scope,
                         bool is_parameter) {
    DescribedVariable variable = {dwarf_name(describer->dwarf, entry), .scope = scope};
    if (!variable.name || scope.first >= scope.end)
        return;
    DwarfLocations locations = dwarf_variable_locations(describer->pool, describer->dwarf, entry);
    // One that cannot be shown must still hide any outer variable of its name.
    if (!dwarf_read_type(&describer->types, entry, &variable.type)) {
        variable.type = (SourceType){.scalar = TYPE_U8};
        locations.count = 0;
    }
    find_places(describer->pool, &describer->subject, &describer->types.structures, locations,
                is_parameter, &variable);
    Listed added = {variable, .order = describer->variables.count};
    VEC_PUSH(describer->pool, &describer->variables, added);
}

// From the start of a block's code to its end, within the scope around it. It may be empty.
static OpRange scope_of(const Describer *describer, const DwarfEntry *block, OpRange outer) {
    DwarfLocations ranges = dwarf_code_ranges(describer->pool, describer->dwarf, block);
    OpRange scope = {NO_INDEX, 0};
    VEC_FOR_EACH (range, &ranges) {
        scope.first = min_u64(scope.first, subject_op_after(&describer->subject, range->from));
        scope.end = max_u64(scope.end, subject_op_after(&describer->subject, range->to));
    }
    return (OpRange){max_u64(scope.first, outer.first), min_u64(scope.end, outer.end)};
}

// Such code is shown at the user's line, where its variables would hide the user's.
static bool is_from_library(const Describer *describer, const DwarfEntry *inlined) {
    uint64_t number = dwarf_attribute(describer->dwarf, inlined, DW_AT_decl_file).number;
    VEC_FOR_EACH (file, &describer->translation->file->files)
        if (file->number == number)
            return ptx_is_library_path(file->path);
    return false;
}

// As in C, a variable is in scope only from its declaration on.
static OpRange from_declaration(const Describer *describer, const DwarfEntry *entry,
                                OpRange scope) {
    const OpList *code = &describer->routine->code;
    uint64_t line = dwarf_attribute(describer->dwarf, entry, DW_AT_decl_line).number;
    while (scope.first < min_u64(scope.end, code->count) &&
           code->items[scope.first].position.line < line)
        scope.first++;
    return scope;
}

static void add_scope(Describer *describer, const DwarfEntry *entry, OpRange scope, int depth) {
    FOR_EACH_CHILD (child, entry)
        if (child->tag == DW_TAG_formal_parameter)
            add_variable(describer, child, scope, depth == 0);
        else if (child->tag == DW_TAG_variable)
            add_variable(describer, child, from_declaration(describer, child, scope), false);
    FOR_EACH_CHILD (child, entry)
        if (depth < DWARF_MAX_DEPTH &&
            (child->tag == DW_TAG_lexical_block ||
             (child->tag == DW_TAG_inlined_subroutine && !is_from_library(describer, child))))
            add_scope(describer, child, scope_of(describer, child, scope), depth + 1);
}

// Notes the variable's latest place, and its type if it is new.
static void note_place(Describer *describer, Listed *variable, uint32_t at, bool is_new) {
    const DescribedVariable *described = &variable->described;
    Text text = {.pool = describer->routine->pool};
    text_add(&text, ".var ");
    if (is_new)
        spell_declaration(&describer->types.structures, &described->type, described->name, &text);
    else
        spell_symbol(described->name, &text);
    VariableNote note =
        variable->is_hidden ? (VariableNote){0} : described->places.items[variable->next_place - 1];
    note.before = at;
    note.directive = text_string(&text);
    note.type = described->type.pointers ? TYPE_U32 : described->type.scalar;
    VEC_PUSH(describer->routine->pool, &describer->routine->notes, note);
    variable->is_out_of_date = variable->is_hidden;
}

static void note_end(Describer *describer, const Listed *variable, uint32_t at) {
    Text text = {.pool = describer->routine->pool};
    text_add(&text, ".endvar ");
    spell_symbol(variable->described.name, &text);
    VEC_PUSH(describer->routine->pool, &describer->routine->notes,
             (VariableNote){at, .directive = text_string(&text)});
    if (variable->hides)
        variable->hides->is_hidden = false;
}

// No directive can name a hidden variable. So if one would move meanwhile, it first loses its
// value.
static void hide(Describer *describer, Listed *outer, Listed *inner, uint32_t at) {
    const DescribedVariable *described = &outer->described;
    uint32_t next_change = outer->next_place < described->places.count
                               ? described->places.items[outer->next_place].before
                               : described->scope.end;
    inner->hides = outer;
    outer->is_hidden = true;
    if (next_change < inner->described.scope.end)
        note_place(describer, outer, at, false);
}

static int by_start(const void *a, const void *b) {
    const Listed *one = a, *other = b;
    uint32_t first = one->described.scope.first, second = other->described.scope.first;
    return (first != second ? first < second : one->order < other->order) ? -1 : 1;
}

static void write_notes(Describer *describer) {
    Listed *next = describer->variables.items, *end = next + describer->variables.count;
    VEC(Listed *) open = {0};
    qsort(next, end - next, sizeof *next, by_start);
    for (uint32_t at = 0; at <= describer->routine->code.count; at++) {
        for (size_t i = open.count; i-- > 0;) {
            if (open.items[i]->described.scope.end <= at && !open.items[i]->is_hidden) {
                note_end(describer, open.items[i], at);
                VEC_REMOVE(&open, i);
            }
        }
        VEC_FOR_EACH (each, &open) {
            Listed *variable = *each;
            bool moves = variable->next_place < variable->described.places.count &&
                         variable->described.places.items[variable->next_place].before == at;
            variable->next_place += moves;
            variable->is_out_of_date |= moves;
            if (variable->is_out_of_date && !variable->is_hidden)
                note_place(describer, variable, at, false);
        }
        for (; next < end && next->described.scope.first == at; next++) {
            VEC_FOR_EACH (outer, &open)
                if (!(*outer)->is_hidden &&
                    strcmp((*outer)->described.name, next->described.name) == 0)
                    hide(describer, *outer, next, at);
            next->next_place = 1;
            note_place(describer, next, at, true);
            VEC_PUSH(describer->pool, &open, next);
        }
    }
}

// The name of the PTX variable that is the whole of a source variable, or NULL.
static const char *symbol_of(Pool *pool, const Dwarf *dwarf, const DwarfEntry *entry) {
    DwarfLocations locations = dwarf_variable_locations(pool, dwarf, entry);
    const DwarfLocation *location = locations.items;
    return locations.count == 1 && location->kind == LOCATION_AT_SYMBOL && location->number == 0
               ? location->name
               : NULL;
}

static void describe_routine(Describer *describer, Routine *routine, const DwarfEntry *function) {
    describer->pool = pool_new(routine->pool);
    describer->routine = routine;
    describer->subject = subject_new(describer->pool, routine, &describer->data);
    describer->variables = (__typeof__(describer->variables)){0};
    OpRange whole = {0, routine->code.count + 1};
    VEC_FOR_EACH (global, &describer->globals)
        if (subject_uses_datum(&describer->subject,
                               symbol_of(describer->pool, describer->dwarf, *global)))
            add_variable(describer, *global, whole, false);
    add_scope(describer, function, whole, 0);
    if (describer->variables.count > 0)
        write_notes(describer);
    pool_destroy(describer->pool);
}

// Gives a global, constant or shared variable the type of its elements, where that moves nothing.
static void describe_datum(Describer *describer, const DwarfEntry *entry, bool is_in_function) {
    const char *symbol = symbol_of(describer->types.pool, describer->dwarf, entry);
    const uint64_t *index = symbol ? map_find(&describer->data, symbol, strlen(symbol)) : NULL;
    SourceType type;
    if (!index || !dwarf_read_type(&describer->types, entry, &type))
        return;
    Datum *datum = &describer->translation->data.items[*index];
    if (!is_in_function && (type.structure || type.pointers || type.rank > 1))
        VEC_PUSH(describer->types.pool, &describer->globals, entry);
    unsigned bytes = type_bytes(type.scalar);
    if (type.structure || type.pointers || datum->addresses.count > 0 ||
        (datum->is_array ? datum->bytes % bytes != 0 : datum->bytes != bytes) ||
        bytes > max_u64(datum->alignment, type_bytes(datum->type)) ||
        (bytes < type_bytes(datum->type) && datum->alignment < type_bytes(datum->type)))
        return;
    datum->type = type.scalar;
    datum->has_source_type = true;
}

static void describe_all(Describer *describer, Pool *pool) {
    Translation *translation = describer->translation;
    const Dwarf *dwarf = describer->dwarf;
    Map functions = {.pool = pool}; // From the label at the start of each to its entry.
    VEC_FOR_EACH (datum, &translation->data)
        if (datum->declared_name && !datum->missing)
            map_put(&describer->data, datum->declared_name, strlen(datum->declared_name),
                    datum - translation->data.items);
    size_t function_end = 0;
    for (size_t i = 0; i < dwarf->entries.count; i++) {
        const DwarfEntry *entry = &dwarf->entries.items[i];
        const char *start = dwarf_own_attribute(entry, DW_AT_low_pc).text;
        if (entry->tag == DW_TAG_variable)
            describe_datum(describer, entry, i < function_end);
        if (entry->tag == DW_TAG_subprogram)
            function_end = max_u64(function_end, i + 1 + entry->descendants);
        if (entry->tag == DW_TAG_subprogram && start)
            map_put(&functions, start, strlen(start), i);
    }
    VEC_FOR_EACH (routine, &translation->routines) {
        const char *start = routine->as_lowered.count > 0 && routine->labels.count > 0
                                ? routine->labels.items[0]
                                : NULL;
        const uint64_t *index = start ? map_find(&functions, start, strlen(start)) : NULL;
        if (index)
            describe_routine(describer, routine, &dwarf->entries.items[*index]);
    }
}

void ptx_describe_variables(Translation *translation) {
    Pool *pool = pool_new(translation->pool);
    const Dwarf *dwarf = dwarf_read(pool, translation->file);
    if (dwarf) {
        Describer describer = {translation,
                               dwarf,
                               {pool, dwarf, .numbers.pool = pool, .names.pool = pool},
                               .data.pool = pool};
        describe_all(&describer, pool);
        translation->structures.pool = translation->pool;
        dwarf_spell_structures(&describer.types, &translation->structures);
    }
    pool_destroy(pool);
}
