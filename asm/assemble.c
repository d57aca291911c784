// Runs the assembler's two passes, on sources or on top of a binary.
#include "asm/assemble.h"

#include "asm/core/report.h"
#include "asm/emit/emit.h"
#include "asm/read/reader.h"
#include "support/arith.h"

static Assembler begin(Pool *caller_pool, Program *program, const AssembleOptions *options,
                       Diagnostics *diagnostics) {
    Pool *pool = pool_new(program->pool);
    return (Assembler){
        .pool = pool,
        .caller_pool = caller_pool,
        .program = program,
        .options = options,
        .diagnostics = diagnostics,
        .symbol_indexes.pool = pool,
        .scratch.pool = pool,
        .file_numbers.pool = pool,
        .origin_numbers.pool = pool,
    };
}

// Gives out the reports, and says whether the program is good.
static bool finish(Assembler *as) {
    if (!as->failed)
        emit_shared_addresses(as);
    report_flush(as);
    if (as->options->options_at_fault)
        *as->options->options_at_fault = as->failed && !as->file_failed;
    pool_destroy(as->pool);
    return !as->failed;
}

// A mistake in a constant is reported even if nothing uses it.
static void check_constants(Assembler *as) {
    VEC_FOR_EACH (symbol, &as->symbols)
        VEC_FOR_EACH (definition, &(*symbol)->definitions)
            evaluate_definition(as, *symbol, definition);
}

static void choose_stack_size(Assembler *as) {
    uint64_t largest = 0;
    VEC_FOR_EACH (size, &as->stack_sizes) {
        int64_t bytes = 0;
        evaluate_integer(as, *size, "the stack's size", 0, MAX_STACK_BYTES, &bytes);
        largest = max_u64(largest, (uint64_t)bytes);
    }
    as->program->stack_bytes = as->stack_sizes.count ? (uint32_t)largest : DEFAULT_STACK_BYTES;
}

Program *assemble(Pool *pool, const SourceList *sources, const AssembleOptions *options,
                  Diagnostics *diagnostics) {
    Program *program = program_new(pool);
    Assembler as = begin(pool, program, options, diagnostics);
    unsigned cap = options->max_registers;
    if (cap != 0 && (cap < FEWEST_REGISTERS || cap > MAX_REGISTERS))
        report_limit(&as, NOWHERE, "the most registers must be from %d to %d, not %u",
                     FEWEST_REGISTERS, MAX_REGISTERS, cap);
    read_all(&as, sources);
    if (!as.gave_up) {
        emit_variables(&as);
        check_constants(&as);
        choose_stack_size(&as);
        emit_initial_values(&as);
        emit_steps(&as);
        emit_functions(&as);
        emit_implied_launch(&as);
    }
    if (finish(&as))
        return program;
    pool_destroy(program->pool);
    return NULL;
}

static void adopt_symbol(Assembler *as, SymbolKind kind, const char *name, size_t index) {
    if (!symbol_in_scope(as, SCOPE_PROGRAM, name))
        symbol_define(as, SCOPE_PROGRAM, kind, name, NOWHERE)->index = (uint32_t)index;
}

static const Expr *integer_expr(Assembler *as, uint64_t integer) {
    Expr *expr = MAKE(as, Expr);
    *expr = (Expr){.kind = EXPR_INTEGER, .integer = integer};
    return expr;
}

static void adopt_variable(Assembler *as, const Variable *variable) {
    VariableSyntax *syntax = MAKE(as, VariableSyntax);
    *syntax = (VariableSyntax){.space = variable->space,
                               .type = variable->type,
                               .name = variable->name,
                               .complete = true,
                               .has_address = variable->placed};
    if (variable->placed)
        syntax->address = integer_expr(as, variable->address);
    if (variable->alignment != 0)
        syntax->alignment = integer_expr(as, variable->alignment);
    if (variable->space == SPACE_SHARED && as->program->independent_lanes) // It came from PTX.
        symbol_define_weak(as, SYMBOL_VARIABLE, variable->name, NOWHERE)->index =
            as->variables.count;
    else
        adopt_symbol(as, SYMBOL_VARIABLE, variable->name, as->variables.count);
    VEC_PUSH(as->pool, &as->variables, syntax);
}

static void adopt_function(Assembler *as, const Function *function) {
    FunctionSyntax *syntax = MAKE(as, FunctionSyntax);
    *syntax = (FunctionSyntax){
        .name = function->name, .is_kernel = function->is_kernel, .complete = true};
    VEC_FOR_EACH (parameter, &function->parameters)
        VEC_PUSH(as->pool, &syntax->parameters, (ParameterSyntax){.parameter = *parameter});
    adopt_symbol(as, SYMBOL_FUNCTION, function->name, as->functions.count);
    VEC_PUSH(as->pool, &as->functions, syntax);
}

bool assemble_overrides(Program *program, const AssembleOptions *options,
                        Diagnostics *diagnostics) {
    if (options->globals.count + options->launches.count + options->prints.count == 0)
        return true;
    // The options see the binary's variables and functions as if they had just been declared.
    Assembler as = begin(program->pool, program, options, diagnostics);
    VEC_FOR_EACH (variable, &program->variables)
        adopt_variable(&as, variable);
    VEC_FOR_EACH (function, &program->functions)
        adopt_function(&as, function);
    if (options->launches.count > 0)
        program->steps.count = 0;
    read_all(&as, &(SourceList){0});
    if (!as.gave_up) {
        emit_variables(&as);
        emit_initial_values(&as);
        emit_steps(&as);
    }
    return finish(&as);
}
