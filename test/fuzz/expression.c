// The debugger's expressions, read and worked out in a warp that is part of the way through a call.
#include "analysis/debugger/expression/expression.h"
#include "asm/assemble.h"
#include "lib/run.h"
#include "test/fuzz/fuzz.h"

#include <string.h>

static const char PROGRAM[] = ".global f32 y[40] = iota\n"
                              ".global i64 grid[3][4] = random(1)\n"
                              ".global u8 text[] = \"hello\"\n"
                              ".global f16 half = 1.5\n"
                              ".shared i32 tile[2][8]\n"
                              ".shared f64 rest[]\n"
                              ".struct node, 16\n"
                              ".member i16 tags[2], 0\n"
                              ".member node *64 next, 8\n"
                              ".func f(i32 %a, f32 *%p) -> i32\n"
                              ".var node item, [%p]\n"
                              ".var node packed, %v\n"
                              ".var u8 seven, 7\n"
                              ".local i16 buffer[6]\n"
                              "    load.v4 %v, [%p]\n"
                              "    cvt.f64.i32 %d, %a\n"
                              "    store [buffer], %a\n"
                              "here: store.f64 [rest], %d\n"
                              "    store.v4 [tile], %v\n"
                              "    ret %a\n"
                              ".kernel k(i32 n, f64 scale, f32 *ys)\n"
                              "    call %r, f(threadIdx.x, ys)\n"
                              ".launch k<<<1, 20, 16>>>(7, 0.5, y)\n";

typedef struct {
    Scope scope;
    Viewpoint viewpoint;
} Paused;

// Expressions change nothing, so one run serves every input.
static Paused pause_in_call(const Trial *trial) {
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    SourceList sources = {0};
    VEC_PUSH(pool, &sources, source_new(pool, "fuzz.s", PROGRAM, strlen(PROGRAM)));
    const Program *program = assemble(pool, &sources, &(AssembleOptions){0}, &diagnostics);
    Machine *machine = NEW(pool, Machine);
    expect(trial, program && machine_load(pool, "toy", NULL, 0, machine, &diagnostics),
           text_string(&diagnostics.text));
    Run run = {program, .machine = machine};
    run_start(&run, pool, &(DeviceOptions){.jobs = 1}, &diagnostics);
    Device *device = run.device;
    for (uint64_t issued = 1;; issued++) {
        expect(trial, device_run(device, (Moment){NO_LIMIT, issued}) == DEVICE_PAUSED,
               "the run reaches the label");
        const Warp *warp = device_blocks(pool, device).items[0]->warps;
        const Op *op = warp_pc(warp);
        if (op->index == program->labels.items[0].instruction)
            return (Paused){{program, warp->block->launch->launch, op->function, op->index},
                            {device, warp, .lane = 3, .op = op, .cycle = device_now(device).cycle}};
    }
}

static void expect_answer(Trial *trial, bool accepted) {
    expect_error_unless(trial, accepted);
    trial->diagnostics = (Diagnostics){.text.pool = trial->pool};
}

static void try_expression(Trial *trial, const Paused *paused, const char *text) {
    Diagnostics *diagnostics = &trial->diagnostics;
    const Viewpoint *viewpoint = &paused->viewpoint;
    const Expression *expression = expression_parse(trial->pool, &paused->scope, text, diagnostics);
    expect_answer(trial, expression != NULL);
    if (!expression)
        return;
    Text shown = {.pool = trial->pool};
    expression_add_type(expression, &shown);
    for (size_t i = 0; i < sizeof EXPRESSION_FORMATS; i++) // The last is 0, for the value's own.
        expect_answer(trial, expression_format(expression, viewpoint, EXPRESSION_FORMATS[i], &shown,
                                               diagnostics));
    int64_t value;
    Storage storage;
    uint64_t bits;
    expect_answer(trial, expression_integer(expression, viewpoint, &value, diagnostics));
    expect_answer(trial, expression_storage(expression, viewpoint, &storage, diagnostics));
    expect_answer(trial, expression_prepare_assignment(expression, expression, viewpoint, &storage,
                                                       &bits, diagnostics));
    if (viewpoint->warp)
        expect(trial, (expression_holds(expression, *viewpoint, 0xf0) & ~0xf0U) == 0,
               "a condition holds only in the lanes that it is asked of");
}

static void fuzz_one(Trial *trial) {
    static Paused paused;
    if (!paused.scope.program)
        paused = pause_in_call(trial);
    const char *text = pool_copy(trial->pool, trial->bytes, trial->length);
    try_expression(trial, &paused, text);
    Paused without_warp = {{paused.scope.program, .function = NO_INDEX},
                           {.device = paused.viewpoint.device}};
    try_expression(trial, &without_warp, text);
}
