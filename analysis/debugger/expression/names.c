// What the words of an expression stand for: registers, %names, arguments, variables, functions.
#include "analysis/debugger/expression/tree.h"
#include "support/demangle.h"
#include "support/numeral.h"

#include <string.h>
#include <strings.h>

// r5, sp, or either with a type: r4.f64.
static Expression *find_register(Builder *builder, const char *word) {
    bool is_sp = strncasecmp(word, "sp", 2) == 0;
    Numeral digits = {0};
    if (word[0] == 'r' || word[0] == 'R')
        digits = numeral_read_digits(word + 1, strlen(word + 1), 10);
    if (!is_sp && digits.length == 0)
        return NULL;
    const char *rest = is_sp ? word + 2 : word + 1 + digits.length;
    uint64_t number = is_sp ? REGISTER_SP : digits.magnitude;
    Type type = *rest == '.' ? type_named(rest + 1, strlen(rest + 1)) : TYPE_I32;
    if (type == TYPE_COUNT || (*rest && *rest != '.'))
        return NULL;
    if (!is_sp && (number >= MAX_REGISTERS || digits.kind == NUMERAL_HUGE))
        return build_error(builder, "there is no %s: the registers are r0 to r254", word);
    if (type_words(type) == 2 && (number % 2 == 1 || number + 1 >= MAX_REGISTERS))
        return build_error(builder, "a 64-bit value is an even register and the next");
    return build_node(builder, (Expression){NODE_REGISTER,
                                            {type, .pointers = is_sp && !*rest},
                                            .is_untyped = !is_sp && !*rest,
                                            .varies = true,
                                            .number = number});
}

static const struct {
    const char *name;
    Expression node;
} machine_words[] = {
    {"pc", {NODE_PC, {TYPE_U8, .pointers = 1}, .varies = true}},
    {"mask", {NODE_MASK, .type.scalar = TYPE_U32}},
    {"cycle", {NODE_CYCLE, .type.scalar = TYPE_U64}},
};

// As in gdb, a register may be written with a $. The debugger's own words must be.
static Expression *find_machine_word(Builder *builder, const char *word) {
    const char *name = word + (word[0] == '$');
    for (size_t i = 0; word[0] == '$' && i < COUNT_OF(machine_words); i++)
        if (strcmp(name, machine_words[i].name) == 0)
            return build_node(builder, machine_words[i].node);
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        if (strcmp(name, special_names[special]) == 0)
            return build_node(
                builder,
                (Expression){NODE_SPECIAL, SCALAR(special == SPECIAL_CLOCK ? TYPE_U32 : TYPE_I32),
                             .varies = special <= SPECIAL_THREAD_Z || special == SPECIAL_LANE,
                             .number = special});
    return find_register(builder, name);
}

static const Function *function_in_scope(const Scope *scope) {
    return scope->function == NO_INDEX ? NULL : &scope->program->functions.items[scope->function];
}

// The one that the word means here. Failing that, if `anywhere`, the next to begin or else the
// last.
static Expression *find_source_variable(Builder *builder, const char *word, bool anywhere,
                                        Suggestion *near) {
    const Function *function = function_in_scope(builder->scope);
    uint32_t at = builder->scope->instruction;
    const SourceVariable *found = NULL;
    for (size_t i = 0; function && i < function->variables.count; i++) {
        const SourceVariable *variable = &function->variables.items[i];
        suggestion_offer(near, variable->name);
        if (strcmp(variable->name, word) == 0 &&
            (anywhere ? !found || found->first <= at : source_variable_place(variable, at) != NULL))
            found = variable;
    }
    return found ? build_source_variable(builder, found) : NULL;
}

static Expression *find_home(Builder *builder, const char *word, Suggestion *near) {
    const Function *function = function_in_scope(builder->scope);
    for (uint32_t i = 0; function && i < function->names.count; i++) {
        if (strcmp(function->names.items[i].name, word) == 0)
            return build_home(builder, i);
        suggestion_offer(near, function->names.items[i].name);
    }
    return NULL;
}

static Expression *find_argument(Builder *builder, const char *word, Suggestion *near) {
    const Scope *scope = builder->scope;
    uint32_t index = scope->launch ? scope->launch->kernel : scope->function;
    const Function *kernel = index == NO_INDEX ? NULL : &scope->program->functions.items[index];
    for (size_t i = 0; kernel && kernel->is_kernel && i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        if (parameter->name && strcmp(parameter->name, word) == 0)
            return build_node(builder,
                              (Expression){NODE_ARGUMENT,
                                           {parameter->type, .pointers = parameter->is_pointer},
                                           .number = i});
        if (parameter->name && word[0] != '%')
            suggestion_offer(near, parameter->name);
    }
    return NULL;
}

static Expression *build_variable(Builder *builder, const Variable *variable) {
    const Expression *address = build_constant(builder, TYPE_U32, variable->address);
    const Launch *launch = builder->scope->launch;
    if (builder->brackets || (variable->dynamic && !launch))
        return build_cast(builder, address, (SourceType){variable->type, .pointers = 1});
    SourceType type = {variable->type, .rank = variable->dynamic ? 1 : variable->rank};
    memcpy(type.dimensions, variable->dimensions, sizeof type.dimensions);
    if (variable->dynamic)
        type.dimensions[0] = launch->shared_bytes / type_bytes(variable->type);
    return build_memory(builder, type, address);
}

static Expression *find_symbol(Builder *builder, const char *word, Suggestion *near) {
    const Program *program = builder->scope->program;
    uint32_t index = program_find_variable(program, word);
    if (index != NO_INDEX)
        return build_variable(builder, &program->variables.items[index]);
    index = program_find_function(program, word);
    if (index != NO_INDEX)
        return build_cast(builder,
                          build_constant(builder, TYPE_U32, function_address(program, index)),
                          (SourceType){TYPE_U8, .pointers = 1});

    PlainName search = {.pool = builder->pool, .name = word};
    VEC_FOR_EACH (variable, &program->variables) {
        plain_name_offer(&search, variable->name);
        suggestion_offer(near, variable->name);
    }
    if (search.matches.count == 0 || builder->failed)
        return NULL;
    const char *symbol = plain_name_choose(&search, NO_SPAN, builder->diagnostics);
    builder->failed = !symbol;
    return symbol ? find_symbol(builder, symbol, near) : NULL;
}

static Expression *report_unknown(Builder *builder, const char *word, Suggestion *near) {
    const Scope *scope = builder->scope;
    bool is_first_error = !builder->failed;
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        suggestion_offer(near, special_names[special]);
    Expression *node =
        scope->function == NO_INDEX
            ? build_error(builder, "there is no global '%s', and no warp is in focus", word)
            : build_error(
                  builder, "there is no '%s' in '%s'", word,
                  demangle(builder->pool, scope->program->functions.items[scope->function].name));
    if (is_first_error)
        diag_suggest(builder->diagnostics, near);
    return node;
}

// A source variable comes first even if it is spelled like a register, which $r1 still names.
static const Expression *look_up(Builder *builder, const char *word, bool is_quoted,
                                 Suggestion *near) {
    const Expression *node = find_source_variable(builder, word, false, near);
    if (!node && !is_quoted)
        node = find_machine_word(builder, word);
    if (!node)
        node = find_home(builder, word, near);
    if (!node)
        node = find_argument(builder, word, near);
    if (!node)
        node = find_symbol(builder, word, near);
    if (!node)
        node = find_source_variable(builder, word, true, near);
    // A compiler's %sum is the student's sum.
    if (!node && !is_quoted)
        node = find_home(builder, pool_printf(builder->pool, "%%%s", word), near);
    return node;
}

// A symbol may have dots in it, so "a.b" is a member of `a` only if nothing has the whole name.
const Expression *build_name(Builder *builder, const char *word, bool is_quoted) {
    Suggestion near = {.word = word};
    const Expression *node = look_up(builder, word, is_quoted, &near);
    for (size_t dot = strlen(word); !node && !is_quoted && dot-- > 1;) {
        const char *stem = word[dot] == '.' ? pool_copy(builder->pool, word, dot) : NULL;
        const Expression *whole =
            stem ? look_up(builder, stem, false, &(Suggestion){.word = stem}) : NULL;
        if (whole && whole->kind == NODE_VARIABLE)
            node = build_member(builder, whole, word + dot + 1);
    }
    return node ? node : report_unknown(builder, word, &near);
}
