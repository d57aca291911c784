#include "tools/debugger/lines.h"

#include "support/demangle.h"
#include "tools/common/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SOURCE = 1 << 26 };

void program_read_sources(Program *program) {
    VEC_FOR_EACH (file, &program->files) {
        Text contents = {.pool = program->pool};
        if (!(*file)->text && !file_read((*file)->name, LARGEST_SOURCE, &contents))
            *file =
                source_new(program->pool, (*file)->name, text_string(&contents), contents.length);
        pool_free(contents.bytes);
    }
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

// Its line in that file, whether that is assembly or a compiler's source; or else 0.
static uint32_t line_in(const Program *program, uint32_t instruction, uint32_t file) {
    Line line = program_line(program, instruction);
    return line.assembly.file == file ? line.assembly.line
           : line.origin.file == file ? line.origin.line
                                      : 0;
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

// The assembler begins a function of named registers with code that sets up its frame.
static uint32_t first_of_body(const Program *program, const Function *function) {
    uint32_t at = function->first;
    while (function->used_names && at + 1 < function->end &&
           line_in(program, at, function->position.file) == function->position.line)
        at++;
    return at;
}

bool is_in_prologue(const Program *program, uint32_t instruction) {
    return instruction <
           first_of_body(program,
                         &program->functions.items[program_function_at(program, instruction)]);
}

const char *register_name_at(const Program *program, uint32_t instruction, unsigned number) {
    if (instruction >= program->code.count)
        return NULL;
    VEC_FOR_EACH (home, &program->functions.items[program_function_at(program, instruction)].names)
        if (!home->in_frame && number - home->location < home->words &&
            instruction >= home->live_first && instruction < home->live_end)
            return home->name;
    return NULL;
}

// A compiler may scatter a line. It counts once in each stretch of code without a branch.
static void add_line_starts(Pool *pool, const Program *program, Position line, IndexList *found) {
    bool *block_starts = find_block_starts(pool, program);
    VEC_FOR_EACH (function, &program->functions) {
        bool counted = false, in_line = false;
        for (uint32_t at = first_of_body(program, function); at < function->end; at++) {
            bool was_in_line = in_line;
            in_line = line_in(program, at, line.file) == line.line;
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
        for (uint32_t at = first_of_body(program, function); at < function->end; at++) {
            uint32_t number = line_in(program, at, line.file);
            if (number > 0 && number >= line.line && number < nearest)
                nearest = number;
        }
    if (nearest != UINT32_MAX)
        add_line_starts(pool, program, (Position){line.file, nearest, 0}, found);
}

static bool read_number(const char *text, int base, uint32_t *number) {
    char *end;
    unsigned long long value = strtoull(text, &end, base);
    *number = value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
    return isdigit((unsigned char)*text) && !*end;
}

bool location_is_line(Pool *pool, const Program *program, uint32_t file, const char *location,
                      Position *line, Diagnostics *diagnostics) {
    const char *colon = strrchr(location, ':');
    *line = (Position){file, 0, 0};
    if (!read_number(colon ? colon + 1 : location, 10, &line->line))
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
        add_if_inside(
            pool, function,
            offset ? (uint64_t)function->first + offset : first_of_body(program, function), found);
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
    } else if (location[0] == '*' && read_number(location + 1, 0, &number)) {
        find_address(pool, program, number, found);
    } else {
        const char *name = location + (location[0] == '*'), *plus = strrchr(name, '+');
        bool has_offset = plus && read_number(plus + 1, 10, &number);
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
