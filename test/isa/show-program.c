// Assembles a file and prints what the toolchain works out about it, which no command shows.
//
//     show-program reconverges FILE   For each function, each jump's reconvergence point: "3>7
//     5>end". show-program needs FILE     For each launch, what it needs from an SM.
#include "asm/assemble.h"
#include "isa/flow.h"
#include "isa/layout.h"

#include <stdio.h>
#include <string.h>

static void show_reconverges(Pool *pool, const Program *program) {
    uint32_t *reconverge = NEW_ARRAY(pool, uint32_t, program->code.count);
    VEC_FOR_EACH (function, &program->functions) {
        flow_find_reconvergence(pool, program, function, reconverge);
        printf("%s:", function->name);
        for (uint32_t i = function->first; i < function->end; i++) {
            Opcode opcode = program->code.items[i].opcode;
            if (opcode != OP_BRANCH && opcode != OP_SWITCH)
                continue;
            if (reconverge[i] == NO_INDEX)
                printf(" %u>end", i - function->first);
            else
                printf(" %u>%u", i - function->first, reconverge[i] - function->first);
        }
        printf("\n");
    }
}

static void show_needs(Pool *pool, const Program *program) {
    VEC_FOR_EACH (step, &program->steps) {
        if (step->kind != STEP_LAUNCH)
            continue;
        KernelNeeds needs = kernel_needs(needs_finder_new(pool, program), &step->launch);
        printf("%s: registers %u, shared %u, dynamic at %u, reaches",
               program->functions.items[step->launch.kernel].name, needs.registers,
               needs.shared_bytes, needs.dynamic_offset);
        for (size_t i = 0; i < program->functions.count; i++)
            if (needs.reaches[i])
                printf(" %s", program->functions.items[i].name);
        printf("\n");
    }
}

int main(int count, char **arguments) {
    Pool *pool = pool_new(NULL);
    Text bytes = {.pool = pool};
    Diagnostics diagnostics = {.text.pool = pool};
    const Program *program = NULL;
    if (count == 3 && !file_read(arguments[2], SIZE_MAX / 2, &bytes)) {
        SourceList sources = {0};
        VEC_PUSH(pool, &sources, source_new(pool, arguments[2], bytes.bytes, bytes.length));
        program = assemble(pool, &sources, &(AssembleOptions){0}, &diagnostics);
    }
    if (!program)
        fputs(text_string(&diagnostics.text), stderr);
    else if (strcmp(arguments[1], "reconverges") == 0)
        show_reconverges(pool, program);
    else
        show_needs(pool, program);
    pool_destroy(pool);
    return program ? 0 : 1;
}
