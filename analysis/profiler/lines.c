#include "analysis/profiler/lines.h"

#include "isa/disassemble.h"
#include "support/arith.h"
#include "support/words.h"

#include <stdlib.h>
#include <string.h>

static int by_place(const void *left, const void *right) {
    const LineCost *a = left, *b = right;
    return a->file != b->file   ? compare_u64(a->file, b->file)
           : a->line != b->line ? compare_u64(a->line, b->line)
                                : compare_u64(a->instruction, b->instruction);
}

static int by_cost(const void *left, const void *right) {
    const Cost *a = &((const LineCost *)left)->cost, *b = &((const LineCost *)right)->cost;
    int order = compare_u64(cost_stalls(b), cost_stalls(a));
    if (order == 0)
        order = compare_u64(b->warp_instructions, a->warp_instructions);
    return order != 0 ? order : by_place(left, right);
}

static void sort(LineList *lines, int (*order)(const void *, const void *)) {
    if (lines->items)
        qsort(lines->items, lines->count, sizeof *lines->items, order);
}

LineCost line_of(const Program *program, uint32_t instruction, LineKind kind) {
    Position position = kind == BY_ASSEMBLY ? program_user_line(program, instruction).assembly
                                            : program_line(program, instruction).origin;
    return (LineCost){position.file, position.file ? position.line : 0, instruction, {0}};
}

LineKind lines_written(const Program *program, const Section *section) {
    VEC_FOR_EACH (each, &section->instructions)
        if (!program_line_is_translated(program, program_line(program, each->instruction)))
            return BY_ASSEMBLY;
    return BY_ORIGIN;
}

LineList lines_of(Pool *pool, const Program *program, const Section *section, LineKind kind) {
    LineList lines = {0};
    VEC_FOR_EACH (each, &section->instructions) {
        VEC_PUSH(pool, &lines, line_of(program, each->instruction, kind));
        VEC_LAST(&lines)->cost = each->cost;
    }
    sort(&lines, by_place);
    size_t kept = 0;
    VEC_FOR_EACH (line, &lines) {
        LineCost *last = kept > 0 ? &lines.items[kept - 1] : NULL;
        if (last && last->file == line->file && last->line == line->line &&
            (line->file != 0 || kind == BY_ORIGIN))
            cost_add(&last->cost, &line->cost);
        else
            lines.items[kept++] = *line;
    }
    lines.count = kind == BY_ORIGIN && kept == 1 && lines.items[0].file == 0 ? 0 : kept;
    return lines;
}

LineList lines_by_cost(Pool *pool, const LineList *lines) {
    LineList sorted = {0};
    VEC_FOR_EACH (line, lines)
        VEC_PUSH(pool, &sorted, *line);
    sort(&sorted, by_cost);
    return sorted;
}

LineList lines_keep_dearest(Pool *pool, const LineList *lines, size_t most) {
    if (lines->count <= most)
        return *lines;
    LineList kept = lines_by_cost(pool, lines);
    kept.count = most;
    sort(&kept, by_place);
    return kept;
}

static const Source *source_of(const Program *program, const LineCost *line) {
    return line->file ? program->files.items[line->file - 1] : NULL;
}

LineList lines_with_context(Pool *pool, const Program *program, const LineList *lines,
                            uint32_t around) {
    LineList all = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const LineCost *line = &lines->items[i];
        uint64_t end = source_lines_at_hand(source_of(program, line)) + 1;
        uint64_t first = line->line > around ? line->line - around : 1;
        if (all.count > 0 && VEC_LAST(&all)->file == line->file)
            first = max_u64(first, (uint64_t)VEC_LAST(&all)->line + 1);
        for (uint64_t number = first; number < min_u64(line->line, end); number++)
            VEC_PUSH(pool, &all, (LineCost){line->file, (uint32_t)number, NO_INDEX, {0}});
        VEC_PUSH(pool, &all, *line);

        end = min_u64(end, (uint64_t)line->line + around + 1);
        if (i + 1 < lines->count && line[1].file == line->file)
            end = min_u64(end, line[1].line);
        for (uint64_t number = (uint64_t)line->line + 1; number < end; number++)
            VEC_PUSH(pool, &all, (LineCost){line->file, (uint32_t)number, NO_INDEX, {0}});
    }
    return all;
}

const char *line_file_name(const Program *program, const LineCost *line) {
    return line->file ? source_of(program, line)->name : "";
}

const char *line_text(Pool *pool, const Program *program, const LineCost *line, LineKind kind,
                      size_t columns) {
    const Source *source = source_of(program, line);
    if (line->line >= 1 && line->line <= source_lines_at_hand(source)) {
        Span span = source_line(source, line->line);
        return words_fit(pool, source->text + span.offset, span.length, columns);
    }
    if (kind == BY_ORIGIN)
        return source ? "" : "(instructions with no .loc)";
    Text text = {.pool = pool};
    disassemble_instruction(program, line->instruction, &text);
    return words_fit(pool, text.bytes, text.length, columns);
}

const char *instruction_source(Pool *pool, const Program *program, uint32_t instruction,
                               size_t columns) {
    LineCost line = line_of(program, instruction, BY_ASSEMBLY);
    const char *text = line_text(pool, program, &line, BY_ASSEMBLY, 8 * columns);
    if (program_line_is_translated(program, program_line(program, instruction)) &&
        line.line <= source_lines_at_hand(source_of(program, &line))) {
        // A line of CUDA is many instructions, so this says which it is.
        const char *mnemonic = opcode_table[program->code.items[instruction].opcode].mnemonic;
        text = pool_printf(pool, "[%s] %s", mnemonic, text + strspn(text, " "));
        return words_fit(pool, text, strlen(text), columns);
    }
    Text squeezed = {.pool = pool};
    // After a quote, neither spaces nor a semicolon can be taken at face value.
    bool has_quotes = strcspn(text, "\"'") < strcspn(text, ";#");
    for (const char *at = text + strspn(text, " "); *at && (has_quotes || !strchr(";#", *at)); at++)
        if (*at != ' ' || (at[1] && !strchr(" ;#", at[1])) || has_quotes)
            text_add_char(&squeezed, *at);
    return words_fit(pool, squeezed.bytes, squeezed.length, columns);
}

bool lines_span_files(const LineList *lines) {
    return lines->count > 0 && lines->items[0].file != VEC_LAST(lines)->file;
}

const char *line_name(Pool *pool, const Program *program, const LineCost *line, bool names_file) {
    if (line->file == 0)
        return pool_printf(pool, "instruction %u", line->instruction);
    return names_file ? pool_printf(pool, "line %u of %s", line->line,
                                    words_printable(pool, line_file_name(program, line)))
                      : pool_printf(pool, "line %u", line->line);
}
