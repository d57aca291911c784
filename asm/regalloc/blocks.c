// Cuts a function into basic blocks, and finds which of them lie in loops.
#include "asm/regalloc/allocator.h"

static void cut_blocks(Allocator *allocator) {
    size_t count = allocator->statements.count;
    bool *starts_block = NEW_ARRAY(allocator->pool, bool, count + 1);
    starts_block[0] = true;
    for (size_t i = 0; i < count; i++) {
        const Instruction *instruction = &allocator->statements.items[i].instruction;
        if (!instruction_has(instruction, FLAG_LEAVES))
            continue;
        starts_block[i + 1] = true;
        for (size_t j = 0; j < instruction_operand_count(instruction); j++) {
            const Operand *operand = instruction_operand(instruction, j);
            if (operand->kind == OPERAND_LABEL)
                starts_block[operand->index] = true;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (starts_block[i])
            VEC_PUSH(allocator->pool, &allocator->blocks, (BasicBlock){.first = i});
        VEC_LAST(&allocator->blocks)->end = i + 1;
        allocator->statements.items[i].block = allocator->blocks.count - 1;
    }
}

static void add_edge(Allocator *allocator, EdgeList *edges, uint32_t from, uint32_t statement) {
    if (statement < allocator->statements.count)
        VEC_PUSH(allocator->pool, edges,
                 (Edge){from, allocator->statements.items[statement].block});
}

static EdgeList link_blocks(Allocator *allocator) {
    EdgeList edges = {0};
    for (uint32_t block = 0; block < allocator->blocks.count; block++) {
        uint32_t end = allocator->blocks.items[block].end;
        const Instruction *last = &allocator->statements.items[end - 1].instruction;
        for (size_t i = 0; i < instruction_operand_count(last); i++) {
            const Operand *operand = instruction_operand(last, i);
            if (operand->kind == OPERAND_LABEL)
                add_edge(allocator, &edges, block, operand->index);
        }
        if (instruction_falls_through(last))
            add_edge(allocator, &edges, block, end);
    }
    return edges;
}

// Stages are the strongly connected components. A made-up root leads to every block, since code
// that nothing reaches needs registers too.
static void number_stages(Allocator *allocator, EdgeList *edges) {
    Pool *scratch = pool_new(allocator->pool);
    uint32_t root = allocator->blocks.count;
    for (uint32_t block = 0; block < root; block++)
        VEC_PUSH(allocator->pool, edges, (Edge){root, block});
    Graph graph = graph_new(scratch, root + 1, edges);
    Components stages = graph_components(scratch, &graph, root);
    for (uint32_t block = 0; block < root; block++)
        allocator->blocks.items[block].stage = stages.of[block];
    pool_destroy(scratch);
}

// A loop is taken to be the text from a block to the last branch back to it. That is only a guess
// when blocks are out of order, but nothing except the choice of spills rests on it.
static void guess_loop_depths(Allocator *allocator) {
    BasicBlock *blocks = allocator->blocks.items;
    unsigned *loops_ending = NEW_ARRAY(allocator->pool, unsigned, allocator->blocks.count);
    unsigned depth = 0;
    for (uint32_t i = 0; i < allocator->blocks.count; i++) {
        uint32_t last = NO_INDEX;
        FOR_EACH_PREDECESSOR (before, &allocator->flow, i)
            if (*before >= i && blocks[*before].stage == blocks[i].stage)
                last = *before;
        if (last != NO_INDEX) {
            depth++;
            loops_ending[last]++;
        }
        blocks[i].loop_depth = depth;
        depth -= loops_ending[i];
    }
}

void find_blocks(Allocator *allocator) {
    cut_blocks(allocator);
    EdgeList edges = link_blocks(allocator);
    allocator->flow = graph_new(allocator->pool, allocator->blocks.count, &edges);
    number_stages(allocator, &edges);
    guess_loop_depths(allocator);
}
