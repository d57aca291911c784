// Launches and prints.
#include "asm/emit/emit.h"

#include "asm/core/report.h"

#include <inttypes.h>
#include <string.h>

static bool read_shape(Assembler *as, const Expr *expr, const char *what, uint32_t most,
                       Dim3 *shape) {
    bool is_list = expr->kind == EXPR_LIST, ok = true;
    size_t count = is_list ? expr_count(expr->left) : 1;
    if (count > 3) {
        report_error(as, expr->at, "a shape is n, (x, y) or (x, y, z)");
        return false;
    }
    int64_t sizes[3] = {1, 1, 1};
    const Expr *size = is_list ? expr->left : expr;
    for (size_t i = 0; i < count; i++, size = size->next)
        ok &= evaluate_integer(as, size, what, 1, most, &sizes[i]);
    *shape = (Dim3){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
    if (ok && (sizes[0] * sizes[1] > most || dim3_count(*shape) > most)) {
        report_error(as, expr->at, "%s must be at most %u, not %u x %u x %u", what, most, shape->x,
                     shape->y, shape->z);
        return false;
    }
    return ok;
}

static const FunctionSyntax *find_kernel(Assembler *as, const Expr *name, Launch *launch) {
    const Symbol *symbol = symbol_require(as, name, "kernel", 1U << SYMBOL_FUNCTION);
    if (!symbol)
        return NULL;
    if (symbol->kind != SYMBOL_FUNCTION || !as->functions.items[symbol->index]->is_kernel) {
        report_error(as, name->at, "'%s' is %s, and only a kernel can be launched", name->text,
                     symbol_describe(as, symbol));
        return NULL;
    }
    launch->kernel = symbol->index;
    return as->functions.items[symbol->index];
}

void kernel_read_bounds(Assembler *as, const FunctionSyntax *syntax, Function *kernel) {
    const char *what = "the number of threads in a block";
    int64_t threads = 0;
    if (syntax->max_threads)
        evaluate_integer(as, syntax->max_threads, what, 1, MAX_BLOCK_THREADS, &threads);
    kernel->max_threads = (uint32_t)threads;
    kernel->is_cooperative = syntax->is_cooperative;
    if (syntax->required_block)
        read_shape(as, syntax->required_block, what, MAX_BLOCK_THREADS, &kernel->required_block);
}

static void read_launch(Assembler *as, const StepSyntax *step, Launch *launch) {
    const Expr *grid = step->shapes, *block = grid->next, *shared = block->next;
    const FunctionSyntax *kernel = find_kernel(as, step->name, launch);
    read_shape(as, grid, "the number of blocks in a grid", MAX_GRID_BLOCKS, &launch->grid);
    read_shape(as, block, "the number of threads in a block", MAX_BLOCK_THREADS, &launch->block);
    int64_t bytes = 0;
    if (shared)
        evaluate_integer(as, shared, "a launch's shared bytes", 0,
                         ADDRESS_SHARED_END - ADDRESS_SHARED, &bytes);
    launch->shared_bytes = (uint32_t)bytes;
    if (kernel && kernel->complete)
        launch_read_arguments(as, step, kernel, launch);
}

// Narrows the slice to from:to, counted in elements.
static bool read_range(Assembler *as, const Expr *range, Slice *slice, Text *title) {
    int64_t size = slice->to - slice->from, from = 0, to = size;
    if ((range->left && !evaluate_integer(as, range->left, "the start", 0, size, &from)) ||
        (range->right && !evaluate_integer(as, range->right, "the end", from, size, &to)))
        return false;
    text_printf(title, "[%" PRId64 ":%" PRId64 "]", from, to);
    slice->to = slice->from + (uint32_t)to;
    slice->from += (uint32_t)from;
    return true;
}

// Narrows the slice to one of its `count` equal parts.
static bool read_index(Assembler *as, const Expr *expr, uint32_t count, Slice *slice, Text *title) {
    int64_t index;
    if (!evaluate_integer(as, expr, "the index", 0, (int64_t)count - 1, &index))
        return false;
    text_printf(title, "[%" PRId64 "]", index);
    uint32_t part = (slice->to - slice->from) / count;
    slice->from += (uint32_t)index * part;
    slice->to = slice->from + part;
    return true;
}

static void read_subscripts(Assembler *as, const StepSyntax *step, Slice *slice) {
    const Variable *variable = &as->program->variables.items[slice->variable];
    Text title = {.pool = as->program->pool};
    text_add(&title, step->name->text);
    slice->to = variable_element_count(variable);
    unsigned used = 0;
    bool ok = true, ended = false;
    for (const Expr *each = step->operands; each && ok; each = each->next) {
        if (ended || (each->kind != EXPR_RANGE && used == variable->rank)) {
            report_error(as, each->at, "this is one subscript too many for '%s'", variable->name);
            return;
        }
        ended = each->kind == EXPR_RANGE;
        ok = ended ? read_range(as, each, slice, &title)
                   : read_index(as, each, variable->dimensions[used++], slice, &title);
    }
    slice->title = text_string(&title);
}

static void warn_of_guess(Assembler *as, const Expr *name, const Variable *variable) {
    if (!variable->type_is_guess)
        return;
    const char *type = type_table[variable->type].name;
    report_warning(as, name->at, "'%s' is shown as %s, which is a guess at its type", name->text,
                   type);
    report_hint(as, "PTX leaves out signs and the types of arrays; --global can declare it again, "
                    "with its type and any initial value");
}

static void read_print(Assembler *as, const StepSyntax *step, Slice *slice) {
    const Symbol *symbol = symbol_require(as, step->name, "global", 1U << SYMBOL_VARIABLE);
    if (!symbol)
        return;
    if (symbol->kind != SYMBOL_VARIABLE ||
        as->variables.items[symbol->index]->space != SPACE_GLOBAL) {
        report_error(as, step->name->at, "'%s' is %s, and only a global can be printed",
                     step->name->text, symbol_describe(as, symbol));
    } else if (as->variables.items[symbol->index]->complete) {
        slice->variable = symbol->index;
        read_subscripts(as, step, slice);
        warn_of_guess(as, step->name, &as->program->variables.items[symbol->index]);
    }
}

// A --global may have changed the size of what a binary's own .print shows.
static void refit_print(Assembler *as, Slice *slice) {
    const VariableSyntax *syntax = as->variables.items[slice->variable];
    uint32_t count = variable_element_count(&as->program->variables.items[slice->variable]);
    if (!strchr(slice->title, '['))
        slice->to = count;
    else if (slice->to > count && syntax->complete)
        report_error(as, syntax->at, "the program prints %s, and this has only %u element%s",
                     slice->title, count, plural(count));
}

void emit_steps(Assembler *as) {
    Program *program = as->program;
    VEC_FOR_EACH (step, &program->steps)
        if (step->kind == STEP_PRINT)
            refit_print(as, &step->print);
    VEC_FOR_EACH (syntax, &as->steps) {
        Step step = {.kind = syntax->is_launch ? STEP_LAUNCH : STEP_PRINT,
                     .position = assembler_position(as, syntax->name->at)};
        if (syntax->is_launch)
            read_launch(as, syntax, &step.launch);
        else
            read_print(as, syntax, &step.print);
        VEC_PUSH(program->pool, &program->steps, step);
    }
}

void emit_implied_launch(Assembler *as) {
    Program *program = as->program;
    VEC_FOR_EACH (step, &program->steps)
        if (step->kind == STEP_LAUNCH)
            return;
    const Function *kernel = NULL;
    VEC_FOR_EACH (function, &program->functions) {
        if (function->is_kernel && kernel)
            return;
        kernel = function->is_kernel ? function : kernel;
    }
    if (!kernel || kernel->parameters.count > 0)
        return;
    VEC_RESERVE(program->pool, &program->steps, program->steps.count + 1);
    memmove(program->steps.items + 1, program->steps.items, program->steps.count++ * sizeof(Step));
    program->steps.items[0] = (Step){
        .kind = STEP_LAUNCH,
        .launch = {.kernel = (uint32_t)(kernel - program->functions.items),
                   .grid = {1, 1, 1},
                   .block = {1, 1, 1}},
        .position = kernel->position,
    };
}
