// What the words of an expression stand for: registers, %names, arguments, variables, functions.
#include "support/arith.h"
#include "support/demangle.h"
#include "tools/debugger/expression/tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static Expression *build_register(Builder *builder, uint32_t number, Type type) {
    return build_node(builder, (Expression){NODE_REGISTER, type, .varies = true, .number = number});
}

// r5, sp, or either with a type: r4.f64.
static Expression *find_register(Builder *builder, const char *word) {
    char *rest = (char *)word + 2;
    unsigned long number = REGISTER_SP;
    bool is_sp = strncasecmp(word, "sp", 2) == 0;
    if (!is_sp && (tolower((unsigned char)word[0]) != 'r' || !isdigit((unsigned char)word[1])))
        return NULL;
    if (!is_sp)
        number = strtoul(word + 1, &rest, 10);
    Type type = *rest == '.' ? type_named(rest + 1, strlen(rest + 1)) : TYPE_I32;
    if (type == TYPE_COUNT || (*rest && *rest != '.'))
        return NULL;
    if (!is_sp && number >= MAX_REGISTERS)
        return build_error(builder, "there is no %s: the registers are r0 to r254", word);
    if (type_words(type) == 2 && (number % 2 == 1 || number + 1 >= MAX_REGISTERS))
        return build_error(builder, "a 64-bit value is an even register and the next");
    Expression *node = build_register(builder, (uint32_t)number, type);
    node->is_pointer = is_sp && !*rest;
    node->is_untyped = !is_sp && !*rest;
    return node;
}

static const struct {
    const char *name;
    Expression node;
} machine_words[] = {
    {"pc", {NODE_PC, TYPE_U8, .is_pointer = true, .varies = true}},
    {"mask", {NODE_MASK, .type = TYPE_U32}},
    {"cycle", {NODE_CYCLE, .type = TYPE_U64}},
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
                (Expression){NODE_SPECIAL, special == SPECIAL_CLOCK ? TYPE_U32 : TYPE_I32,
                             .varies = special <= SPECIAL_THREAD_Z || special == SPECIAL_LANE,
                             .number = special});
    return find_register(builder, name);
}

static bool overlap(uint64_t start, uint64_t count, uint64_t other_start, uint64_t other_count) {
    return start < other_start + other_count && other_start < start + count;
}

static bool overwrites(const Instruction *instruction, const NameHome *home) {
    const Operand *operands = instruction->operands;
    bool to_register = operands[SLOT_DEST].kind == OPERAND_REGISTER;
    if (!home->in_frame)
        return (instruction->opcode == OP_CALL && home->location < FIRST_KEPT_REGISTER) ||
               (to_register && overlap(home->location, home->words, operands[SLOT_DEST].index,
                                       operands[SLOT_DEST].words));
    if (to_register && operands[SLOT_DEST].index == REGISTER_SP)
        return true;
    return instruction_has(instruction, FLAG_WRITES) &&
           operands[SLOT_BASE].kind == OPERAND_REGISTER &&
           operands[SLOT_BASE].index == REGISTER_SP &&
           overlap(home->location, 4 * (uint64_t)home->words, operands[SLOT_OFFSET].bits,
                   instruction_access_bytes(instruction));
}

static bool branches_into(const Instruction *instruction, uint32_t first, uint32_t last) {
    for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_LABEL && operand->index >= first && operand->index <= last)
            return true;
    }
    return false;
}

// After its last use, a name's value stays where it was until the place is used again. That may be
// further down, in a loop that has come round to here.
static bool lingers(const Scope *scope, const Function *function, const NameHome *home) {
    const Program *program = scope->program;
    uint32_t first = (uint32_t)max_u64(home->live_end, function->first + 1) - 1;
    uint32_t end = scope->instruction, line = program_line(program, first).assembly.line;
    while (first > home->live_first && program_line(program, first - 1).assembly.line == line)
        first--;
    for (uint32_t i = end; i < function->end; i++)
        if (branches_into(&program->code.items[i], home->live_end, end))
            end = i;
    for (uint32_t i = first; i < end; i++)
        if (i >= home->live_first && overwrites(&program->code.items[i], home))
            return false;
    return true;
}

static const Parameter *find_parameter(const Function *function, const char *word) {
    VEC_FOR_EACH (parameter, &function->parameters)
        if (parameter->name &&
            strcmp(parameter->name + (parameter->name[0] == '%'), word + (word[0] == '%')) == 0)
            return parameter;
    return NULL;
}

static Expression *build_home(Builder *builder, const Function *function, const NameHome *home) {
    const Scope *scope = builder->scope;
    if (!scope->keeps_dead_names && scope->instruction < home->live_first)
        return build_error(builder, "%s has not been set yet", home->name);
    if (!scope->keeps_dead_names && scope->instruction >= home->live_end &&
        !lingers(scope, function, home))
        return build_error(builder,
                           "%s is past its last use, and its place has been reused; 'origin %s' "
                           "goes back to where it was set",
                           home->name, home->name);

    bool is_local = home->name[0] != '%';
    Type type = !is_local && type_table[home->type].bits < 32 && !type_table[home->type].is_float
                    ? TYPE_I32
                    : home->type;
    Expression *node = build_register(builder, home->in_frame ? REGISTER_SP : home->location,
                                      home->in_frame ? TYPE_U32 : type);
    if (home->in_frame)
        node = build_memory(builder, type,
                            build_binary(builder, NODE_ADD, node,
                                         build_constant(builder, TYPE_U32, home->location)));
    node->dimensions[0] =
        is_local ? home->words * 4 / type_bytes(type) : home->words / type_words(type);
    node->rank = node->dimensions[0] > 1;
    if (is_local)
        return node;
    const Parameter *parameter = function->is_kernel ? NULL : find_parameter(function, home->name);
    node->is_name = true;
    node->is_pointer = parameter && parameter->is_pointer;
    node->type = node->is_pointer ? parameter->type : type;
    node->is_untyped = !parameter && home->words == 1 && !type_table[type].is_float;
    node->first_writer = parameter ? function->first : (uint32_t)max_u64(home->live_first, 1) - 1;
    node->end_writer = home->live_end;
    return node;
}

static Expression *find_home(Builder *builder, const char *word, Suggestion *near) {
    const Scope *scope = builder->scope;
    if (scope->function == NO_INDEX)
        return NULL;
    const Function *function = &scope->program->functions.items[scope->function];
    VEC_FOR_EACH (home, &function->names) {
        if (strcmp(home->name, word) == 0)
            return build_home(builder, function, home);
        suggestion_offer(near, home->name);
    }
    return NULL;
}

static Expression *find_argument(Builder *builder, const char *word, Suggestion *near) {
    const Scope *scope = builder->scope;
    uint32_t index = scope->launch ? scope->launch->kernel : scope->function;
    if (index == NO_INDEX || !scope->program->functions.items[index].is_kernel || word[0] == '%')
        return NULL;
    const Function *kernel = &scope->program->functions.items[index];
    VEC_FOR_EACH (parameter, &kernel->parameters)
        if (parameter->name)
            suggestion_offer(near, parameter->name);
    const Parameter *parameter = find_parameter(kernel, word);
    if (!parameter)
        return NULL;
    return build_node(builder,
                      (Expression){NODE_ARGUMENT, parameter->type, parameter->is_pointer,
                                   .number = (uint64_t)(parameter - kernel->parameters.items)});
}

static Expression *build_variable(Builder *builder, const Variable *variable) {
    const Expression *address = build_constant(builder, TYPE_U32, variable->address);
    const Launch *launch = builder->scope->launch;
    if (builder->counts_bytes || (variable->dynamic && !launch))
        return build_cast(builder, address, variable->type, true);
    Expression *node = build_memory(builder, variable->type, address);
    node->rank = variable->rank;
    memcpy(node->dimensions, variable->dimensions, sizeof node->dimensions);
    if (variable->dynamic) {
        node->rank = 1;
        node->dimensions[0] = launch->shared_bytes / type_bytes(variable->type);
    }
    return node;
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
                          TYPE_U8, true);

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

Expression *build_name(Builder *builder, const char *word, bool is_quoted) {
    Suggestion near = {.word = word};
    Expression *node = is_quoted ? NULL : find_machine_word(builder, word);
    if (!node)
        node = find_home(builder, word, &near);
    if (!node)
        node = find_argument(builder, word, &near);
    if (!node)
        node = find_symbol(builder, word, &near);
    // A compiler's %sum is the student's sum.
    if (!node && !is_quoted)
        node = find_home(builder, pool_printf(builder->pool, "%%%s", word), &near);
    return node ? node : report_unknown(builder, word, &near);
}
