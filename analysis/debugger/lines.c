#include "analysis/debugger/lines.h"

#include "analysis/describe.h"
#include "isa/holding.h"
#include "support/arith.h"
#include "support/demangle.h"
#include "support/numeral.h"
#include "support/strings.h"

#include <string.h>

void describe_where(const Program *program, uint32_t instruction, Text *text) {
    Line line = program_user_line(program, instruction);
    if (!line.origin.file || !line.origin.line) {
        describe_instruction(program, instruction, text);
        return;
    }
    text_printf(text, "%s:%u (%s:%u)", program->files.items[line.origin.file - 1]->name,
                line.origin.line, program->files.items[line.assembly.file - 1]->name,
                line.assembly.line);
    describe_expansions(program, instruction, text);
}

Position source_position_of(const Program *program, uint32_t instruction) {
    Line line = program_line(program, instruction);
    return line.origin.file && line.origin.line ? line.origin : line.assembly;
}

static bool ends_with_path(const char *path, const char *end) {
    size_t length = strlen(path), end_length = strlen(end);
    return length > end_length && path[length - end_length - 1] == '/' && ends_with(path, end);
}

uint32_t program_find_file(const Program *program, const char *name) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < program->files.count; i++) {
        const char *path = program->files.items[i]->name;
        if (strcmp(path, name) == 0)
            return i + 1;
        if (!found && (ends_with_path(path, name) || ends_with_path(name, path)))
            found = i + 1;
    }
    return found;
}

uint32_t instruction_line_from(const Program *program, uint32_t instruction, Position from) {
    Line line = program_line(program, instruction);
    Position own = line.assembly.file == from.file ? line.assembly : line.origin;
    uint32_t best = own.file == from.file && own.line >= from.line ? own.line : 0;
    for (uint32_t number = line.expansion; number;) {
        const ExpansionSite *site = &program->expansions.items[number - 1];
        if (site->file == from.file && site->line >= from.line && (!best || site->line < best))
            best = site->line;
        number = site->outer;
    }
    return best;
}

// Marks the instructions that can be reached other than from the one before, or after a branch.
static bool *find_block_starts(Pool *pool, const Program *program) {
    bool *starts = NEW_ARRAY(pool, bool, program->code.count + 1);
    for (uint32_t at = 0; at < program->code.count; at++) {
        const Instruction *instruction = &program->code.items[at];
        for (size_t i = 0; i < instruction_operand_count(instruction); i++)
            if (instruction_operand(instruction, i)->kind == OPERAND_LABEL)
                starts[instruction_operand(instruction, i)->index] = starts[at + 1] = true;
    }
    return starts;
}

static bool comes_with_call(const Function *function, const NameHome *home) {
    VEC_FOR_EACH (parameter, &function->parameters)
        if (parameter->name && strcmp(parameter->name, home->name) == 0)
            return true;
    return home->name[0] != '%';
}

// The assembler begins a function of named registers with code that sets up its frame. That ends
// where its parameters and .locals come to life, unless the function itself has set them by then.
static uint32_t first_of_body(const Function *function) {
    uint32_t first = function->end;
    VEC_FOR_EACH (home, &function->names)
        if (comes_with_call(function, home))
            first = min_u64(first, max_u64(home->live_first, function->first));
    VEC_FOR_EACH (span, &function->name_spans)
        if (span->is_write && span->first < first)
            return function->first;
    return first < function->end ? first : function->first;
}

bool is_in_prologue(const Program *program, uint32_t instruction) {
    return instruction <
           first_of_body(&program->functions.items[program_function_at(program, instruction)]);
}

// The index of the name that the register holds in some lane, or NO_INDEX.
static uint32_t name_in_register(Pool *pool, const Program *program, const Function *function,
                                 uint32_t instruction, unsigned number) {
    for (uint32_t name = 0; name < function->names.count; name++) {
        const NameHome *home = &function->names.items[name];
        if (home->in_frame || number - home->location >= home->words ||
            instruction < home->live_first || instruction >= home->live_end)
            continue;
        Holding *holdings = holdings_find(pool, program, function, name, number - home->location);
        Holding holding = holdings[instruction - function->first];
        pool_free(holdings);
        if (holding != HELD_BY_NONE)
            return name;
    }
    return NO_INDEX;
}

const char *register_name_at(Pool *pool, const Program *program, uint32_t instruction,
                             unsigned number) {
    if (instruction >= program->code.count)
        return NULL;
    const Function *function = &program->functions.items[program_function_at(program, instruction)];
    uint32_t name = name_in_register(pool, program, function, instruction, number);
    const char *found = name == NO_INDEX ? NULL : function->names.items[name].name;
    VEC_FOR_EACH (variable, &function->variables) {
        const VariablePlace *place = source_variable_place(variable, instruction);
        if (place && !place->is_address &&
            (place->base.kind == OPERAND_NAME
                 ? place->base.index == name
                 : place->base.kind == OPERAND_REGISTER && place->base.index == number))
            found = variable->name;
    }
    return found;
}

// A compiler may scatter a line. It counts once in each basic block.
static void add_line_starts(Pool *pool, const Program *program, Position line, IndexList *found) {
    bool *block_starts = find_block_starts(pool, program);
    VEC_FOR_EACH (function, &program->functions) {
        bool counted = false, in_line = false;
        for (uint32_t at = first_of_body(function); at < function->end; at++) {
            bool was_in_line = in_line;
            in_line = instruction_line_from(program, at, line) == line.line;
            counted &= !block_starts[at];
            if (in_line && !was_in_line && !counted)
                VEC_PUSH(pool, found, at);
            counted |= in_line;
        }
    }
    pool_free(block_starts);
}

// Adds the instructions at which a line's code begins. If it has none, they are those of the next
// line that has some.
static void line_find_instructions(Pool *pool, const Program *program, Position line,
                                   IndexList *found) {
    uint32_t nearest = UINT32_MAX;
    VEC_FOR_EACH (function, &program->functions)
        for (uint32_t at = first_of_body(function); at < function->end; at++) {
            uint32_t number = instruction_line_from(program, at, line);
            if (number > 0 && number < nearest)
                nearest = number;
        }
    if (nearest != UINT32_MAX)
        add_line_starts(pool, program, (Position){line.file, nearest, 0}, found);
}

static bool read_number(const char *text, uint32_t *number) {
    Numeral numeral = numeral_read(text, strlen(text));
    *number = numeral.kind == NUMERAL_WHOLE && numeral.magnitude < UINT32_MAX
                  ? (uint32_t)numeral.magnitude
                  : UINT32_MAX;
    return numeral.length > 0 && !text[numeral.length] && *text >= '0' && *text <= '9' &&
           numeral.kind != NUMERAL_FRACTION;
}

bool location_is_line(Pool *pool, const Program *program, uint32_t file, const char *location,
                      Position *line, Diagnostics *diagnostics) {
    const char *colon = strrchr(location, ':');
    *line = (Position){file, 0, 0};
    if (!read_number(colon ? colon + 1 : location, &line->line))
        return false;
    const char *name = colon ? pool_copy(pool, location, (size_t)(colon - location)) : NULL;
    if (name)
        line->file = program_find_file(program, name);
    if (program->files.count == 0) {
        diag_error(diagnostics, NO_SPAN, "this program was stripped, so it has no lines");
    } else if (!line->file) {
        diag_error(diagnostics, NO_SPAN, "the program has no file '%s'", name ? name : "");
        diag_hint(diagnostics, "its first is '%s'", program->files.items[0]->name);
    }
    return true;
}

static void add_if_inside(Pool *pool, const Function *function, uint64_t instruction,
                          IndexList *found) {
    if (instruction < function->end)
        VEC_PUSH(pool, found, (uint32_t)instruction);
}

static bool find_label(Pool *pool, const Program *program, const char *name, uint32_t offset,
                       IndexList *found, Diagnostics *diagnostics) {
    Suggestion near = {.word = name};
    bool exists = false, is_exact = program_find_function(program, name) != NO_INDEX;
    VEC_FOR_EACH (label, &program->labels) {
        suggestion_offer(&near, label->name);
        if (strcmp(label->name, name) != 0)
            continue;
        exists = true;
        add_if_inside(pool, &program->functions.items[label->function],
                      (uint64_t)label->instruction + offset, found);
    }
    VEC_FOR_EACH (function, &program->functions) {
        PlainName search = {.pool = pool, .name = name};
        plain_name_offer(&search, function->name);
        suggestion_offer(&near, function->name);
        if (is_exact ? strcmp(function->name, name) != 0 : search.matches.count == 0)
            continue;
        exists = true;
        add_if_inside(pool, function,
                      offset ? (uint64_t)function->first + offset : first_of_body(function), found);
    }
    if (!exists) {
        diag_error(diagnostics, NO_SPAN, "there is no label, kernel or function '%s'", name);
        diag_suggest(diagnostics, &near);
    }
    return exists;
}

static void find_address(Pool *pool, const Program *program, uint32_t address, IndexList *found) {
    for (uint32_t i = 0; i < program->functions.count; i++) {
        uint32_t offset = address - function_address(program, i);
        if (offset % INSTRUCTION_BYTES == 0)
            add_if_inside(pool, &program->functions.items[i],
                          (uint64_t)program->functions.items[i].first + offset / INSTRUCTION_BYTES,
                          found);
    }
}

bool location_find_instructions(Pool *pool, const Program *program, uint32_t file,
                                const char *location, IndexList *found, Diagnostics *diagnostics) {
    Position line;
    uint32_t number = 0;
    if (location_is_line(pool, program, file, location, &line, diagnostics)) {
        if (!line.file)
            return false;
        line_find_instructions(pool, program, line, found);
    } else if (location[0] == '*' && read_number(location + 1, &number)) {
        find_address(pool, program, number, found);
    } else {
        const char *name = location + (location[0] == '*'), *plus = strrchr(name, '+');
        bool has_offset = plus && read_number(plus + 1, &number);
        size_t length = has_offset ? (size_t)(plus - name) : strlen(name);
        bool is_quoted = length >= 2 && strchr("'\"", name[0]) && name[length - 1] == name[0];
        if (!find_label(pool, program, pool_copy(pool, name + is_quoted, length - 2 * is_quoted),
                        has_offset ? number : 0, found, diagnostics))
            return false;
    }
    if (found->count == 0)
        diag_error(diagnostics, NO_SPAN, "there is no instruction at or after '%s'", location);
    return found->count > 0;
}
