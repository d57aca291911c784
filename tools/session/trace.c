#include "tools/session/trace.h"

#include "isa/disassemble.h"
#include "tools/common/console.h"
#include "vm/observer.h"

#include <inttypes.h>

enum { HELD_BYTES = 1 << 16 };

struct Trace {
    Observer observer;
    Disassembler *disassembler;
    const char **texts; // Of each instruction that has been seen.
    Text lines;
    const Device *device;
    uint64_t issued, traced; // Counts of instructions.
};

void trace_flush(Trace *trace) {
    if (trace->lines.length == 0)
        return;
    console_note(trace->lines.bytes, trace->lines.length);
    text_truncate(&trace->lines, 0);
}

static const char *instruction_text(Trace *trace, uint32_t instruction) {
    if (!trace->texts[instruction]) {
        Text text = {.pool = trace->lines.pool}, printable = text;
        disassembler_add(trace->disassembler, instruction, &text);
        text_add_printable(&printable, text.bytes, text.length);
        pool_free(text.bytes);
        trace->texts[instruction] = text_string(&printable);
    }
    return trace->texts[instruction];
}

static void add_line(void *context, const Issue *issue) {
    Trace *trace = context;
    if (++trace->issued <= trace->traced)
        return;
    trace->traced = trace->issued;
    text_printf(&trace->lines, "%8" PRIu64 " %4" PRIu64 " %2u %08" PRIx32 "  %s\n", issue->cycle,
                (uint64_t)issue->warp->block->index, (unsigned)issue->warp->index, issue->active,
                instruction_text(trace, issue->op->index));
    if (trace->lines.length >= HELD_BYTES)
        trace_flush(trace);
}

static void note_restart(void *context) {
    Trace *trace = context;
    trace->issued = device_now(trace->device).instructions;
}

void trace_forget(Trace *trace) {
    trace->traced = trace->issued;
}

Trace *trace_start(Pool *pool, const Program *program, Device *device) {
    Trace *trace = NEW(pool, Trace);
    *trace = (Trace){
        .observer = {.context = trace, .ordered = true, .issue = add_line, .restart = note_restart},
        .device = device,
        .disassembler = disassembler_new(pool, program),
        .texts = NEW_ARRAY(pool, const char *, program->code.count),
        .lines.pool = pool,
    };
    device_observe(device, &trace->observer);
    return trace;
}
