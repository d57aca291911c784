// A search of a graph whose nodes are the functions, then the variables, then one that stands for
// "any function whose address is taken". A node's edges are listed when it is first met, so each
// instruction is read once however many kernels reach it.
#include "isa/reach.h"

typedef struct ReachNode {
    IndexList edges;
    bool listed;
    const struct ReachNode
        *last_source; // The last node to add an edge to it, which prevents duplicates.
    uint32_t search;  // The last search that visited it.
} ReachNode;

static uint32_t variable_node(const Reach *reach, uint32_t variable) {
    return (uint32_t)reach->program->functions.count + variable;
}

static uint32_t indirect_node(const Reach *reach) {
    return variable_node(reach, (uint32_t)reach->program->variables.count);
}

static void add_edge(Reach *reach, ReachNode *source, uint32_t target) {
    if (reach->nodes[target].last_source == source)
        return;
    reach->nodes[target].last_source = source;
    VEC_PUSH(reach->pool, &source->edges, target);
}

static void add_if_variable(Reach *reach, ReachNode *source, const Operand *operand) {
    if (operand->kind == OPERAND_VARIABLE)
        add_edge(reach, source, variable_node(reach, operand->index));
}

static void add_if_function(Reach *reach, ReachNode *source, const Operand *operand) {
    if (operand->kind == OPERAND_FUNCTION &&
        !reach->program->functions.items[operand->index].is_kernel)
        add_edge(reach, source, operand->index);
}

static bool is_direct_call(const Instruction *instruction) {
    const Operand *target = &instruction->operands[SLOT_A];
    return instruction->opcode == OP_CALL && target->kind == OPERAND_FUNCTION && target->bits == 0;
}

static void list_function(Reach *reach, ReachNode *node, const Function *function) {
    for (uint32_t i = function->first; i < function->end; i++) {
        const Instruction *instruction = &reach->program->code.items[i];
        if (is_direct_call(instruction))
            add_if_function(reach, node, &instruction->operands[SLOT_A]);
        else if (instruction->opcode == OP_CALL)
            add_edge(reach, node, indirect_node(reach));
        for (size_t j = 0; j < instruction_operand_count(instruction); j++)
            add_if_variable(reach, node, instruction_operand(instruction, j));
    }
}

typedef void AddOperand(Reach *reach, ReachNode *source, const Operand *operand);

static void list_initial(Reach *reach, ReachNode *node, const Initial *initial, AddOperand *add) {
    add(reach, node, &initial->fill);
    VEC_FOR_EACH (address, &initial->addresses)
        add(reach, node, &address->symbol);
}

static void list_addresses_taken(Reach *reach, ReachNode *node) {
    const Program *program = reach->program;
    VEC_FOR_EACH (instruction, &program->code)
        if (!is_direct_call(instruction))
            for (size_t i = 0; i < instruction_operand_count(instruction); i++)
                add_if_function(reach, node, instruction_operand(instruction, i));
    VEC_FOR_EACH (variable, &program->variables)
        list_initial(reach, node, &variable->initial, add_if_function);
    VEC_FOR_EACH (step, &program->steps)
        VEC_FOR_EACH (argument, &step->launch.arguments)
            add_if_function(reach, node, argument);
}

static void list_edges(Reach *reach, uint32_t index) {
    const Program *program = reach->program;
    ReachNode *node = &reach->nodes[index];
    node->listed = true;
    if (index < program->functions.count)
        list_function(reach, node, &program->functions.items[index]);
    else if (index == indirect_node(reach))
        list_addresses_taken(reach, node);
    else
        list_initial(reach, node,
                     &program->variables.items[index - variable_node(reach, 0)].initial,
                     add_if_variable);
}

static void meet(Reach *reach, uint32_t index) {
    if (reach->nodes[index].search == reach->search)
        return;
    reach->nodes[index].search = reach->search;
    VEC_PUSH(reach->pool, &reach->waiting, index);
    if (index < variable_node(reach, 0))
        VEC_PUSH(reach->pool, &reach->functions, index);
    else if (index < indirect_node(reach))
        VEC_PUSH(reach->pool, &reach->variables, index - variable_node(reach, 0));
}

static void search_from(Reach *reach, uint32_t start) {
    meet(reach, start);
    while (reach->waiting.count > 0) {
        uint32_t index = reach->waiting.items[--reach->waiting.count];
        if (!reach->nodes[index].listed)
            list_edges(reach, index);
        VEC_FOR_EACH (target, &reach->nodes[index].edges)
            meet(reach, *target);
    }
}

Reach *reach_new(Pool *pool, const Program *program) {
    Reach *reach = NEW(pool, Reach);
    *reach = (Reach){.pool = pool, .program = program};
    reach->nodes = NEW_ARRAY(pool, ReachNode, indirect_node(reach) + 1);
    return reach;
}

void reach_start(Reach *reach, uint32_t kernel) {
    reach->search++;
    reach->functions.count = reach->variables.count = 0;
    search_from(reach, kernel);
}

void reach_add_arguments(Reach *reach, const Launch *launch) {
    VEC_FOR_EACH (argument, &launch->arguments)
        if (argument->kind == OPERAND_VARIABLE)
            search_from(reach, variable_node(reach, argument->index));
}
