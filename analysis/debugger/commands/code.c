// The commands that show source lines and instructions.
#include "analysis/debugger/commands/call.h"
#include "support/arith.h"
#include "support/strings.h"

#include <string.h>

enum { LIST_LINES = 10 };

static bool find_instruction(Call *call, const char *location, uint32_t *instruction) {
    IndexList found = {0};
    if (!location_find_instructions(call->pool, call->debugger->program,
                                    debugger_current_file(call->debugger), location, &found,
                                    call->diagnostics))
        return false;
    *instruction = found.items[0];
    return true;
}

// An instruction to show when none is named.
static bool find_here(Call *call, uint32_t *instruction) {
    *instruction = call->debugger->warp ? debugger_frame_op(call->debugger)->index : 0;
    return call->debugger->program->code.count > 0 || call_fail(call, "the program has no code");
}

static bool find_line(Call *call, uint32_t file, const char *location, Position *line) {
    const Program *program = call->debugger->program;
    uint32_t instruction;
    if (location_is_line(call->pool, program, file, location, line, call->diagnostics))
        return line->file != 0;
    if (!(*location ? find_instruction(call, location, &instruction)
                    : find_here(call, &instruction)))
        return false;
    *line = source_position_of(program, instruction);
    return line->file || call_fail(call, "this program was stripped; 'disassemble' shows its code");
}

// Works out the lines that `list` is asked for, starting from those that it last showed.
static bool choose_lines(Call *call, uint32_t *file, uint32_t *first, uint32_t *last) {
    bool goes_on = *file && call->interpreter->listed.changes == call->debugger->changes &&
                   call->interpreter->listed.frame == call->debugger->frame.number;
    char *comma = strchr(call->arguments, ',');
    bool is_back = strcmp(call->arguments, "-") == 0;
    if (goes_on && is_back) {
        *last = *first - 1;
        *first = *first > LIST_LINES ? *first - LIST_LINES : 1;
        return *last > 0 || call_fail(call, "that was the start of the file");
    }
    if (goes_on && !*call->arguments) {
        *first = *last + 1;
        *last += LIST_LINES;
        return true;
    }
    if (comma)
        *comma = '\0';
    Position from, to;
    if (!find_line(call, goes_on ? *file : debugger_current_file(call->debugger),
                   is_back ? "" : trim(call->arguments), &from))
        return false;
    uint32_t before = comma ? 0 : LIST_LINES / 2;
    *file = from.file;
    *first = from.line > before ? from.line - before : 1;
    *last = (uint32_t)min_u64((uint64_t)*first + LIST_LINES - 1, UINT32_MAX);
    if (!comma || !*trim(comma + 1))
        return true;
    if (!find_line(call, from.file, trim(comma + 1), &to))
        return false;
    *last = to.line;
    return *last >= *first || call_fail(call, "the last line comes before the first");
}

bool command_list(Call *call) {
    __typeof__(call->interpreter->listed) lines = call->interpreter->listed;
    if (!choose_lines(call, &lines.file, &lines.first, &lines.last))
        return false;
    const Source *source = call->debugger->program->files.items[lines.file - 1];
    if (!source->text)
        return call_fail(call, "cannot read '%s'", source->name);
    if (lines.first > source_lines_at_hand(source))
        return call_fail(call, "'%s' has no line %u", source->name, lines.first);
    lines.last = (uint32_t)min_u64(lines.last, source_lines_at_hand(source));
    lines.changes = call->debugger->changes;
    lines.frame = call->debugger->frame.number;
    call->interpreter->listed = lines;
    view_source(call->debugger, lines.file, lines.first, lines.last, call->out);
    return true;
}

bool command_disassemble(Call *call) {
    const Program *program = call->debugger->program;
    uint32_t instruction;
    if (*call->arguments == '/') // gdb's /s and /m ask for what is shown anyway.
        call_take_word(call);
    if (!(*call->arguments ? find_instruction(call, call->arguments, &instruction)
                           : find_here(call, &instruction)))
        return false;
    const Function *function = &program->functions.items[program_function_at(program, instruction)];
    view_code(call->debugger, function->first, function->end, call->out);
    return true;
}
