// A disassembly has numbered registers. So a variable in a %name is given that name's home, and has
// no value wherever the home may hold something else.
#include "isa/disassemble/source_variables.h"

#include "isa/holding.h"
#include "isa/spelling.h"

#include <string.h>

typedef struct {
    Pool *pool;
    const Disassembler *disassembler;
    const Function *function;
    Holding **holdings; // For each word of each name, once it has been needed.
} Writer;

enum { WORDS_OF_A_NAME = 4 };

static bool is_held(const Writer *writer, uint32_t name, uint64_t word, uint32_t at) {
    Holding **holdings = &writer->holdings[(size_t)name * WORDS_OF_A_NAME + word];
    if (!*holdings)
        *holdings = holdings_find(writer->pool, writer->disassembler->program, writer->function,
                                  name, (unsigned)word);
    return (*holdings)[at - writer->function->first] == HELD_BY_ALL;
}

// Replaces a name with its register, or a .local with its offset from sp. False if it cannot.
static bool lower(const Writer *writer, Operand *operand, uint64_t words, uint32_t at) {
    if (operand->kind != OPERAND_NAME && operand->kind != OPERAND_LOCAL)
        return true;
    const NameHome *home = &writer->function->names.items[operand->index];
    bool is_local = operand->kind == OPERAND_LOCAL;
    for (uint64_t i = 0; i < words; i++)
        if (!is_held(writer, operand->index, is_local ? 0 : operand->bits + i, at))
            return false;
    *operand = home->in_frame ? (Operand){OPERAND_CONSTANT, 1, 0,
                                          home->location + operand->bits * (is_local ? 1 : 4)}
                              : (Operand){OPERAND_REGISTER, 1, home->location + operand->bits, 0};
    return true;
}

// Adds ", PLACE", or nothing where the variable has no value that an operand can name.
static void add_place(const Writer *writer, const SourceVariable *variable, uint32_t at,
                      Text *text) {
    const Program *program = writer->disassembler->program;
    const VariablePlace *written = source_variable_place(variable, at);
    const Operand sp = {OPERAND_REGISTER, 1, REGISTER_SP, 0};
    VariablePlace place = *written;
    uint64_t words =
        place.is_address ? 1 : source_type_words(&program->structures, &variable->type);
    if ((!place.is_address &&
         (place.base.kind == OPERAND_NONE || place.base.kind == OPERAND_LOCAL)) ||
        !lower(writer, &place.base, words, at) || !lower(writer, &place.index, 1, at) ||
        !lower(writer, &place.offset, 1, at))
        return;
    if (!place.is_address && written->base.kind == OPERAND_NAME &&
        place.base.kind == OPERAND_CONSTANT)
        place = (VariablePlace){.is_address = true, .base = sp, .offset = place.base};
    if (written->offset.kind == OPERAND_LOCAL) {
        if (place.base.kind != OPERAND_NONE && place.index.kind != OPERAND_NONE)
            return;
        place.index = place.base.kind != OPERAND_NONE ? place.base : place.index;
        place.base = sp;
    }
    if (place.is_address &&
        (place.base.kind == OPERAND_CONSTANT || place.index.kind == OPERAND_CONSTANT))
        return; // The address depends on a spilled name.
    text_add(text, ", ");
    disassembler_add_place(writer->disassembler,
                           (uint32_t)(writer->function - program->functions.items), &place,
                           variable->type.pointers ? TYPE_U32 : variable->type.scalar, text);
}

static void add_directive(const char *directive, const char *name, const char *place, Text *text) {
    text_printf(text, "    %s ", directive);
    spell_symbol(name, text);
    text_printf(text, "%s\n", place);
}

// A variable that is in scope, and the place that was last written for it.
typedef struct {
    const SourceVariable *variable;
    const char *place;
    bool is_hidden;
} Open;

typedef VEC(Open) OpenList;

// The latest of those before `end` that has the name, or NULL.
static Open *find_open(OpenList *open, size_t end, const char *name) {
    while (end-- > 0)
        if (strcmp(open->items[end].variable->name, name) == 0)
            return &open->items[end];
    return NULL;
}

static void end_variables(OpenList *open, uint32_t at, Text *text) {
    for (size_t i = open->count; i-- > 0;) {
        const SourceVariable *variable = open->items[i].variable;
        if (variable->end > at)
            continue;
        add_directive(".endvar", variable->name, "", text);
        Open *outer = find_open(open, i, variable->name);
        if (outer)
            outer->is_hidden = false;
        memmove(&open->items[i], &open->items[i + 1], (--open->count - i) * sizeof(Open));
    }
}

Text *disassemble_source_variables(Pool *pool, const Disassembler *disassembler, uint32_t index) {
    const Function *function = &disassembler->program->functions.items[index];
    Writer writer = {pool, disassembler, function,
                     NEW_ARRAY(pool, Holding *, function->names.count * WORDS_OF_A_NAME)};
    Text *lines = NEW_ARRAY(pool, Text, function->end - function->first + 1),
         place = {.pool = pool};
    OpenList open = {0};
    size_t next = 0;
    for (uint32_t at = function->first; at <= function->end; at++) {
        Text *text = &lines[at - function->first];
        text->pool = pool;
        end_variables(&open, at, text);
        VEC_FOR_EACH (each, &open) {
            text_truncate(&place, 0);
            add_place(&writer, each->variable, at, &place);
            if (!each->is_hidden && strcmp(each->place, text_string(&place)) != 0) {
                each->place = pool_string(pool, text_string(&place));
                add_directive(".var", each->variable->name, each->place, text);
            }
        }
        for (; next < function->variables.count && function->variables.items[next].first <= at;
             next++) {
            const SourceVariable *variable = &function->variables.items[next];
            if (!source_variable_place(variable, at))
                continue;
            Open *outer = find_open(&open, open.count, variable->name);
            if (outer)
                outer->is_hidden = true;
            text_truncate(&place, 0);
            add_place(&writer, variable, at, &place);
            text_add(text, "    .var ");
            spell_declaration(&disassembler->program->structures, &variable->type, variable->name,
                              text);
            text_printf(text, "%s\n", text_string(&place));
            VEC_PUSH(pool, &open, (Open){variable, pool_string(pool, text_string(&place)), false});
        }
    }
    return lines;
}
