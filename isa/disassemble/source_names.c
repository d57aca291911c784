#include "isa/disassemble/source_names.h"

#include "isa/spelling.h"
#include "support/map.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Pool *pool;
    Program *view; // A copy of the program, in which symbols can be renamed.
    const char **labels;
    Map symbols, arguments; // Of the whole program.
    Map locals;             // From each label or argument to the last function that had it.
    Text *text;
} Namer;

static void add(Map *map, const char *name, uint32_t function) {
    map_put(map, name, strlen(name), function);
}

static bool has(const Map *map, const char *name) {
    return map_find(map, name, strlen(name)) != NULL;
}

static bool is_local(const Namer *namer, const char *name, uint32_t function) {
    const uint64_t *owner = map_find(&namer->locals, name, strlen(name));
    return owner && *owner == function;
}

static bool is_free(const Namer *namer, const char *name, uint32_t function) {
    return !has(&namer->symbols, name) && !has(&namer->arguments, name) &&
           !is_local(namer, name, function);
}

static const char *free_name(const Namer *namer, const char *stem, uint32_t function) {
    const char *name = stem;
    for (uint32_t attempt = 1; !is_free(namer, name, function); attempt++)
        name = pool_printf(namer->pool, "%s.%" PRIu32, stem, attempt);
    return name;
}

static void rename_if_hidden(Namer *namer, const char **name, uint32_t function) {
    if (!is_local(namer, *name, function))
        return;
    const char *alias = free_name(namer, *name, function);
    add(&namer->symbols, alias, NO_INDEX);
    text_add(namer->text, ".equ ");
    spell_symbol(alias, namer->text);
    text_add(namer->text, ", ");
    spell_symbol(*name, namer->text);
    text_add_char(namer->text, '\n');
    *name = alias;
}

static void name_symbol(Namer *namer, uint32_t function, const Operand *operand) {
    if (operand->kind == OPERAND_VARIABLE)
        rename_if_hidden(namer, &namer->view->variables.items[operand->index].name, function);
    else if (operand->kind == OPERAND_FUNCTION)
        rename_if_hidden(namer, &namer->view->functions.items[operand->index].name, function);
}

static void name_target(Namer *namer, uint32_t function, const Operand *operand) {
    if (operand->kind != OPERAND_LABEL || namer->labels[operand->index + function])
        return;
    const char *name =
        free_name(namer, pool_printf(namer->pool, ".L%" PRIu32, operand->index), function);
    add(&namer->locals, name, function);
    namer->labels[operand->index + function] = name;
}

static void visit_operands(Namer *namer, uint32_t index,
                           void (*visit)(Namer *, uint32_t, const Operand *)) {
    const Function *function = &namer->view->functions.items[index];
    for (uint32_t i = function->first; i < function->end; i++) {
        const Instruction *instruction = &namer->view->code.items[i];
        for (size_t j = 0; j < instruction_operand_count(instruction); j++)
            visit(namer, index, instruction_operand(instruction, j));
    }
}

static void name_hidden_symbols(Namer *namer, uint32_t index) {
    VEC_FOR_EACH (parameter, &namer->view->functions.items[index].parameters)
        if (parameter->name)
            add(&namer->locals, parameter->name, index);
    visit_operands(namer, index, name_symbol);
    VEC_FOR_EACH (variable, &namer->view->functions.items[index].variables) {
        VEC_FOR_EACH (place, &variable->places) {
            name_symbol(namer, index, &place->base);
            name_symbol(namer, index, &place->offset);
        }
    }
}

static void name_labels(Namer *namer, uint32_t index) {
    const Function *function = &namer->view->functions.items[index];
    for (uint32_t i = function->first; i <= function->end; i++) {
        const char **label = &namer->labels[i + index];
        if (*label) {
            *label = free_name(namer, *label, index);
            add(&namer->locals, *label, index);
        }
    }
    visit_operands(namer, index, name_target);
}

const Disassembler *choose_source_names(Pool *pool, const Program *program, Text *text) {
    Program *view = pool_copy(pool, program, sizeof *program);
    view->variables.items =
        pool_copy(pool, program->variables.items, program->variables.count * sizeof(Variable));
    view->functions.items =
        pool_copy(pool, program->functions.items, program->functions.count * sizeof(Function));
    Disassembler *disassembler = disassembler_new(pool, view);
    Map empty = {.pool = pool};
    Namer namer = {pool, view, disassembler->labels, empty, empty, empty, text};

    VEC_FOR_EACH (variable, &program->variables)
        add(&namer.symbols, variable->name, NO_INDEX);
    VEC_FOR_EACH (function, &program->functions) {
        add(&namer.symbols, function->name, NO_INDEX);
        VEC_FOR_EACH (parameter, &function->parameters)
            if (parameter->name)
                add(&namer.arguments, parameter->name, NO_INDEX);
    }
    for (uint32_t index = 0; index < program->functions.count; index++)
        name_hidden_symbols(&namer, index);
    for (uint32_t index = 0; index < program->functions.count; index++)
        name_labels(&namer, index);
    return disassembler;
}
