// The back end, which is yours to write. It should print simt assembly on standard output.
//
// So far it prints each kernel's heading, and stops at the first statement that it cannot compile.
// front/tree.h describes the tree. Any .c file that you add under back/ is built too.
#include "generate.h"

#include <stdio.h>

static const char *const TYPES[] = {
    [TYPE_INT] = "i32",
    [TYPE_FLOAT] = "f32",
    [TYPE_INT_ARRAY] = "i32*",
    [TYPE_FLOAT_ARRAY] = "f32*",
};

static _Noreturn void not_written(Location at, const char *what) {
    fail_at(at, "back/generate.c cannot compile %s yet", what);
}

static void generate_stmt(const Stmt *stmt) {
    // This lets faults, the debugger and the profiler show the Kelp line.
    printf(".loc 1 %d\n", stmt->at.line);
    switch (stmt->kind) {
    case STMT_BLOCK:
        for (int i = 0; i < stmt->statements.count; i++)
            generate_stmt(stmt->statements.items[i]);
        break;
    case STMT_DECLARE: not_written(stmt->at, "a declaration");
    case STMT_ASSIGN: not_written(stmt->at, "an assignment");
    case STMT_ATOMIC: not_written(stmt->at, "an atomic addition");
    case STMT_CALL: not_written(stmt->at, "a call");
    case STMT_IF: not_written(stmt->at, "an if");
    case STMT_LOOP: not_written(stmt->at, "a loop");
    case STMT_BREAK: not_written(stmt->at, "a break");
    case STMT_CONTINUE: not_written(stmt->at, "a continue");
    case STMT_RETURN: not_written(stmt->at, "a return");
    case STMT_BARRIER: not_written(stmt->at, "a barrier");
    case STMT_PRINT: not_written(stmt->at, "a print");
    }
}

// The program's own names go in double quotes, since one might be `r1` or `inf`.
static void generate_kernel(const Function *kernel) {
    printf("\n.kernel \"%s\"(", kernel->name);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        printf("%s%s \"%s\"", i > 0 ? ", " : "", TYPES[parameter->type], parameter->name);
    }
    printf(")\n");
    generate_stmt(kernel->body);
}

void generate(const Program *program, Options options) {
    (void)options; // Stage 2 needs options.registers, and stage 3 options.optimise.

    printf(".file 1 \"%s\"\n", program->path);
    for (int i = 0; i < program->globals.count; i++)
        if (program->globals.items[i]->kind == VARIABLE_SHARED)
            not_written(program->globals.items[i]->at, "a shared array");
    for (int i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (!function->is_kernel)
            not_written(function->at, "a function");
        generate_kernel(function);
    }
}
