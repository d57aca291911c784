// A forward data-flow analysis over one function's instructions, following one thread.
#include "isa/holding.h"

#include "support/arith.h"

#include <string.h>

#define UNREACHED (UINT32_MAX - 2)

// IS_FIRST_WRITE is for a guarded one, after which the program may read lanes that nothing has set.
enum { IS_CERTAIN = 1, IS_WRITE = 2, IS_FIRST_WRITE = 4, IS_QUEUED = 8 };

typedef struct {
    Pool *pool;
    const Instruction *code;
    const Function *function;
    const NameHome *home;
    unsigned word;
    // Both of these count from the function's first instruction.
    Holding *holdings;
    uint8_t *marks;
    IndexList queue;
} Analysis;

static bool writes_register(const Instruction *instruction, uint32_t number) {
    const Operand *dest = &instruction->operands[SLOT_DEST];
    return (instruction->opcode == OP_CALL && number < FIRST_KEPT_REGISTER) ||
           (dest->kind == OPERAND_REGISTER && number - dest->index < dest->words);
}

// Only the allocator's own stores reach a spilled name, and no two .locals share a place.
static bool overwrites(const Instruction *instruction, const NameHome *home, unsigned word) {
    const Operand *operands = instruction->operands;
    if (!home->in_frame)
        return writes_register(instruction, home->location + word);
    return writes_register(instruction, REGISTER_SP) ||
           (home->name[0] == '%' && instruction_has(instruction, FLAG_WRITES) &&
            operands[SLOT_BASE].kind == OPERAND_REGISTER &&
            operands[SLOT_BASE].index == REGISTER_SP &&
            home->location + 4 * word - (uint32_t)operands[SLOT_OFFSET].bits <
                instruction_access_bytes(instruction));
}

// Whether both are the lanes of one guard register, and its negation differs as much as is said.
static bool guards_match(const Analysis *analysis, Holding a, Holding b, bool are_opposite) {
    if (a >= UNREACHED || b >= UNREACHED)
        return false;
    const Instruction *one = &analysis->code[a], *other = &analysis->code[b];
    return one->operands[SLOT_GUARD].kind == other->operands[SLOT_GUARD].kind &&
           one->operands[SLOT_GUARD].index == other->operands[SLOT_GUARD].index &&
           (one->guard_negated != other->guard_negated) == are_opposite;
}

static Holding holding_after(const Analysis *analysis, uint32_t at) {
    const Instruction *instruction = &analysis->code[at];
    Holding holding = analysis->holdings[at - analysis->function->first];
    if (analysis->marks[at - analysis->function->first] & IS_WRITE) {
        bool completes = !instruction_is_guarded(instruction) || holding == HELD_BY_ALL ||
                         guards_match(analysis, holding, at, true);
        holding = completes ? HELD_BY_ALL : at;
    } else if (overwrites(instruction, analysis->home, analysis->word)) {
        return HELD_BY_NONE;
    }
    const Operand *guard =
        holding < UNREACHED ? &analysis->code[holding].operands[SLOT_GUARD] : &(Operand){0};
    return guard->kind == OPERAND_REGISTER && writes_register(instruction, guard->index)
               ? HELD_BY_NONE
               : holding;
}

// Where paths meet, only the lanes that hold it on every one of them count.
static void arrive(Analysis *analysis, uint32_t at, Holding holding) {
    uint32_t i = at - analysis->function->first;
    Holding old = analysis->holdings[i];
    if (analysis->marks[i] & IS_CERTAIN) {
        bool has_unset_lanes =
            holding < UNREACHED && (old == UNREACHED || old == holding) &&
            analysis->marks[holding - analysis->function->first] & IS_FIRST_WRITE;
        holding = has_unset_lanes ? holding : HELD_BY_ALL;
    } else if (old != UNREACHED && old != HELD_BY_ALL) {
        holding = holding == HELD_BY_ALL || guards_match(analysis, old, holding, false)
                      ? old
                      : HELD_BY_NONE;
    }
    if (holding == old)
        return;
    analysis->holdings[i] = holding;
    if (at < analysis->function->end && !(analysis->marks[i] & IS_QUEUED)) {
        analysis->marks[i] |= IS_QUEUED;
        VEC_PUSH(analysis->pool, &analysis->queue, at);
    }
}

static void follow(Analysis *analysis, uint32_t at) {
    const Instruction *instruction = &analysis->code[at];
    Holding holding = holding_after(analysis, at);
    bool leaves = instruction_has(instruction, FLAG_LEAVES);
    analysis->marks[at - analysis->function->first] &= ~IS_QUEUED;
    for (size_t i = 0; leaves && i < instruction_operand_count(instruction); i++)
        if (instruction_operand(instruction, i)->kind == OPERAND_LABEL)
            arrive(analysis, instruction_operand(instruction, i)->index, holding);
    if (!leaves || instruction_is_guarded(instruction))
        arrive(analysis, at + 1, holding);
}

Holding *holdings_find(Pool *pool, const Program *program, const Function *function, uint32_t name,
                       unsigned word) {
    uint32_t count = function->end - function->first + 1;
    Analysis analysis = {pool,
                         program->code.items,
                         function,
                         &function->names.items[name],
                         word,
                         .holdings = NEW_ARRAY(pool, Holding, count),
                         .marks = pool_alloc(pool, count, 1)};
    VEC_FOR_EACH (span, &function->name_spans)
        for (uint32_t at = span->first;
             span->name == name && span->words >> word & 1 && at < span->end; at++)
            analysis.marks[at - function->first] |= span->is_write ? IS_WRITE : IS_CERTAIN;
    VEC_FOR_EACH (unset, &program->unset_names)
        if (unset->when == UNSET_SKIPPED && unset->at - function->first < count &&
            strcmp(unset->name, analysis.home->name) == 0)
            analysis.marks[unset->at - function->first] |= IS_FIRST_WRITE;
    for (uint32_t i = 0; i < count; i++)
        analysis.holdings[i] = UNREACHED;
    arrive(&analysis, function->first, HELD_BY_NONE);
    while (analysis.queue.count > 0)
        follow(&analysis, analysis.queue.items[--analysis.queue.count]);
    for (uint32_t i = 0; i < count; i++)
        if (analysis.holdings[i] == UNREACHED)
            analysis.holdings[i] = HELD_BY_NONE;
    pool_free(analysis.marks);
    pool_free(analysis.queue.items);
    return analysis.holdings;
}

// The words of a name that an instruction writes while the name is live, as a bit for each.
static uint32_t words_written(const Instruction *code, uint32_t at, const NameHome *home) {
    uint32_t words = 0;
    if (home->name[0] == '%' && at + 1 >= home->live_first && at < home->live_end)
        for (unsigned word = 0; word < min_u64(home->words, 4); word++)
            words |= (uint32_t)overwrites(&code[at], home, word) << word;
    return words;
}

static bool is_same_statement(const Program *program, uint32_t a, uint32_t b) {
    Position one = program_line(program, a).assembly, other = program_line(program, b).assembly;
    return one.file == other.file && one.line == other.line;
}

// Only the last instruction of a statement writes its result, and it counts if only one name can
// be meant. Any other may be setting up a call or fetching a spilled name.
void holdings_recover_spans(Program *program, Function *function) {
    const Instruction *code = program->code.items;
    for (uint32_t at = function->first; at < function->end; at++) {
        NameSpan span = {0, 0, at, at + 1, true};
        unsigned candidates = 0;
        for (uint32_t name = 0; name < function->names.count; name++) {
            const NameHome *home = &function->names.items[name];
            bool is_given = home->name[0] != '%';
            for (size_t i = 0; at == home->live_first && i < function->parameters.count; i++)
                is_given |= function->parameters.items[i].name &&
                            strcmp(function->parameters.items[i].name, home->name) == 0;
            if (at == home->live_first && is_given)
                VEC_PUSH(program->pool, &function->name_spans,
                         (NameSpan){name, UINT32_MAX, at, at + 1, false});
            uint32_t words = words_written(code, at, home);
            if (words && at + 1 != home->live_end && candidates++ == 0)
                span = (NameSpan){name, words, at, at + 1, true};
        }
        if (candidates == 1 && !is_same_statement(program, at, at + 1) &&
            (code[at].opcode != OP_CALL || function->names.items[span.name].live_first == at + 1))
            VEC_PUSH(program->pool, &function->name_spans, span);
    }
}
