// Source lines and instructions.
#include "analysis/debugger/views/views.h"
#include "support/arith.h"

#include <string.h>

static bool has_text(const Program *program, Position position) {
    const Source *source = position.file ? program->files.items[position.file - 1] : NULL;
    return position.line > 0 && position.line <= source_lines_at_hand(source);
}

static void add_source_line(const Program *program, const char *mark, Position position,
                            Text *text) {
    Span line = source_line(program->files.items[position.file - 1], position.line);
    text_printf(text, "%s%-5u%s", mark, position.line, line.length > 0 ? " " : "");
    text_append(text, line.source->text + line.offset, line.length);
    while (text->bytes[text->length - 1] == ' ')
        text_truncate(text, text->length - 1);
    text_add_char(text, '\n');
}

static bool same_line(Position a, Position b) {
    return a.file == b.file && a.line == b.line;
}

static bool shares_line(const Program *program, uint32_t instruction, uint32_t other) {
    return other < program->code.count &&
           same_line(source_position_of(program, instruction), source_position_of(program, other));
}

static void add_instruction(const Debugger *debugger, uint32_t instruction, Text *text) {
    text_printf(text, "%s 0x%08x  ", instruction == debugger_instruction(debugger) ? "=>" : "  ",
                instruction_address(debugger->program, instruction));
    disassembler_add(debugger->disassembler, instruction, text);
    text_add_char(text, '\n');
}

// Whether its line of text says less than the instruction itself would.
static bool needs_disassembly(const Program *program, uint32_t instruction) {
    return program_line(program, instruction).origin.file ||
           !has_text(program, source_position_of(program, instruction)) ||
           shares_line(program, instruction, instruction - 1) ||
           shares_line(program, instruction, instruction + 1);
}

void view_current_line(const Debugger *debugger, uint32_t instruction, Text *text) {
    const Program *program = debugger->program;
    if (instruction >= program->code.count)
        return;
    Position position = source_position_of(program, instruction);
    if (has_text(program, position))
        add_source_line(program, "", position, text);
    if (needs_disassembly(program, instruction))
        add_instruction(debugger, instruction, text);
}

static void add_code_of_line(const Debugger *debugger, uint32_t instruction, Text *text) {
    const Program *program = debugger->program;
    uint32_t first = instruction;
    while (shares_line(program, instruction, first - 1))
        first--;
    for (uint32_t at = first; shares_line(program, instruction, at); at++) {
        text_add(text, "         ");
        add_instruction(debugger, at, text);
    }
}

void view_source(const Debugger *debugger, uint32_t file, uint32_t first, uint32_t last,
                 Text *text) {
    const Program *program = debugger->program;
    uint32_t instruction = debugger_instruction(debugger);
    Line current =
        instruction < program->code.count ? program_line(program, instruction) : (Line){0};
    for (Position at = {file, first, 0}; at.line <= last && has_text(program, at); at.line++) {
        bool is_origin = same_line(at, current.origin);
        add_source_line(program, is_origin || same_line(at, current.assembly) ? "=> " : "   ", at,
                        text);
        if (is_origin)
            add_code_of_line(debugger, instruction, text);
    }
}

void view_code(const Debugger *debugger, uint32_t first, uint32_t end, Text *text) {
    const Program *program = debugger->program;
    for (uint32_t at = first; at < min_u64(end, program->code.count); at++) {
        uint32_t function = program_function_at(program, at);
        const char *label = debugger->disassembler->labels[at + function];
        Position origin = program_line(program, at).origin;
        if (at == program->functions.items[function].first)
            text_printf(text, "%s:\n", program->functions.items[function].name);
        if (label)
            text_printf(text, "%s:\n", label);
        if (has_text(program, origin) && (at == first || !shares_line(program, at, at - 1)))
            add_source_line(program, "", origin, text);
        add_instruction(debugger, at, text);
    }
}
