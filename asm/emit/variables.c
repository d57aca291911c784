// The shapes, sizes and addresses of variables.
#include "asm/emit/emit.h"

#include "asm/core/report.h"
#include "isa/layout.h"

static uint64_t most_bytes(Space space) {
    if (space == SPACE_GLOBAL)
        return ADDRESS_CODE;
    return space == SPACE_SHARED ? ADDRESS_SHARED_END - ADDRESS_SHARED : MAX_STACK_BYTES;
}

// A dimension that was left out stays 0.
static bool read_dimensions(Assembler *as, const VariableSyntax *syntax, Variable *variable) {
    bool ok = true;
    for (const Expr *each = syntax->dimensions; each; each = each->next) {
        if (variable->rank == MAX_DIMENSIONS) {
            report_error(as, each->at, "an array has at most %d dimensions", MAX_DIMENSIONS);
            return false;
        }
        int64_t size = 0;
        if (each->kind != EXPR_OMITTED) {
            ok &= evaluate_integer(as, each, "an array's size", 1, UINT32_MAX, &size);
        } else if (variable->rank > 0 && !initial_is_file(syntax->initial)) {
            report_error(as, each->at, "only an array's first size may be left out");
            ok = false;
        }
        variable->dimensions[variable->rank++] = (uint32_t)size;
    }
    return ok;
}

static bool find_first_dimension(Assembler *as, const VariableSyntax *syntax, Variable *variable) {
    if (syntax->space == SPACE_SHARED) {
        variable->dynamic = true;
        return true;
    }
    uint64_t rows = syntax->initial ? initial_rows(syntax->initial, variable) : 0;
    if (rows == 0) {
        report_error(as, syntax->at, "'%s' needs a size", syntax->name);
        if (syntax->space == SPACE_GLOBAL)
            report_hint(as, "only a list in braces, text or file() gives [] its size");
    }
    variable->dimensions[0] = (uint32_t)rows;
    return rows > 0;
}

bool variable_measure(Assembler *as, const VariableSyntax *syntax, Variable *variable) {
    variable->type = syntax->type;
    if (!syntax->complete || !read_dimensions(as, syntax, variable))
        return false;
    if (initial_is_file(syntax->initial)) {
        if (!initial_read_file(as, syntax->initial, variable))
            return false;
    } else if (variable->rank > 0 && variable->dimensions[0] == 0) {
        if (!find_first_dimension(as, syntax, variable))
            return false;
    }
    uint64_t bytes = type_bytes(variable->type), most = most_bytes(syntax->space);
    for (unsigned i = variable->dynamic; i < variable->rank && bytes <= most; i++)
        bytes *= variable->dimensions[i];
    if (bytes > most) {
        report_error(as, syntax->at, "'%s' is larger than %u MiB, the most that it can be",
                     syntax->name, (unsigned)(most >> 20));
        return false;
    }
    variable->bytes = variable->dynamic ? 0 : (uint32_t)bytes;
    return true;
}

static void read_alignment(Assembler *as, const VariableSyntax *syntax, Variable *variable) {
    int64_t bytes;
    if (!evaluate_integer(as, syntax->alignment, "an alignment", 1, MAX_ALIGNMENT, &bytes))
        return;
    if (bytes & (bytes - 1))
        report_error(as, syntax->alignment->at, "an alignment must be a power of two");
    else if (variable->placed && variable->address % bytes != 0)
        report_error(as, syntax->at, "the address of '%s' must be a multiple of %u", syntax->name,
                     (unsigned)bytes);
    else
        variable->alignment = (uint32_t)bytes;
}

static void emit_variable(Assembler *as, uint32_t index) {
    VariableSyntax *syntax = as->variables.items[index];
    Variable *variable = &as->program->variables.items[index];
    syntax->complete = variable_measure(as, syntax, variable);
    evaluate_placement(as, index);
    if (syntax->alignment)
        read_alignment(as, syntax, variable);
    if (!syntax->complete) { // A stand-in lets the others be laid out and checked.
        variable->rank = 0;
        variable->bytes = type_bytes(variable->type);
    } else if (variable->placed && variable->address % type_bytes(variable->type) != 0) {
        report_warning(as, syntax->address->at,
                       "this is not a multiple of %u, so a load of '%s' will fault",
                       type_bytes(variable->type), syntax->name);
    }
}

static Variable declared(Assembler *as, const VariableSyntax *syntax) {
    return (Variable){
        .name = pool_string(as->program->pool, syntax->name),
        .space = syntax->space,
        .type_is_guess = syntax->type_is_guess,
        .is_runtime = syntax->at.line->file->is_runtime,
        .home = syntax->home,
        .position = assembler_position(as, syntax->at),
    };
}

static void lay_out(Assembler *as, bool (*layout)(Program *, LayoutProblems *)) {
    LayoutProblems problems = {.pool = as->pool};
    layout(as->program, &problems);
    VariableSyntax **variables = as->variables.items;
    VEC_FOR_EACH (problem, &problems.list) {
        report_error(as, variables[problem->variable]->at, "%s", problem->message);
        if (problem->hint)
            report_hint(as, "%s", problem->hint);
        if (problem->other_note)
            report_note(as, variables[problem->other]->at, problem->other_note);
    }
}

void emit_shared_addresses(Assembler *as) {
    lay_out(as, layout_shared);
}

void emit_variables(Assembler *as) {
    Program *program = as->program;
    while (program->variables.count < as->variables.count)
        VEC_PUSH(program->pool, &program->variables, (Variable){0});
    // Those with no line came from a binary. All are entered first, as an `at` may name a later
    // one.
    for (uint32_t i = 0; i < as->variables.count; i++)
        if (as->variables.items[i]->at.line)
            program->variables.items[i] = declared(as, as->variables.items[i]);
    for (uint32_t i = 0; i < as->variables.count; i++)
        if (as->variables.items[i]->at.line)
            emit_variable(as, i);
    lay_out(as, layout_globals);
    VEC_FOR_EACH (syntax, &as->variables)
        (*syntax)->has_address = true;
}
