#include "analysis/checker/facts.h"

#include "isa/runtime.h"

// With fewer than two, an access that leaves a shared array faults.
static bool has_several_shared(const Program *program) {
    size_t count = 0;
    VEC_FOR_EACH (variable, &program->variables)
        count += variable->space == SPACE_SHARED;
    return count > 1;
}

static bool is_shared_variable(const Program *program, const Operand *operand) {
    return operand->kind == OPERAND_VARIABLE &&
           program->variables.items[operand->index].space == SPACE_SHARED;
}

static AccessKind access_kind_of(const Op *op) {
    Opcode opcode = op->instruction->opcode;
    if (op->kind == KIND_LOAD)
        return opcode == OP_LOAD_RELAXED ? ACCESS_RELAXED_LOAD : ACCESS_LOAD;
    return op->kind == KIND_STORE && opcode != OP_STORE_RELAXED ? ACCESS_STORE : ACCESS_ATOMIC;
}

static bool may_spin(const Op *load) {
    enum { LONGEST_LOOP = 64 };
    for (const Op *op = load; op < load + LONGEST_LOOP && !op_is_end(op); op++) {
        if (op->instruction->opcode == OP_STORE_RELAXED)
            return false;
        if (op->instruction->opcode == OP_BRANCH && op->target <= op)
            return true;
    }
    return false;
}

// A load that needs only part of an element is left to race_check_access.
static bool loads_fixed_place(const Instruction *load) {
    const Operand *operands = load->operands;
    bool is_plain = load->opcode == OP_LOAD ||
                    (load->opcode == OP_LOAD_PARTIAL && operands[SLOT_A].kind == OPERAND_CONSTANT &&
                     operands[SLOT_A].bits % (4 * type_words(load->type)) == 0);
    return is_plain && operands[SLOT_BASE].kind == OPERAND_NONE &&
           operands[SLOT_INDEX].kind == OPERAND_NONE &&
           operands[SLOT_OFFSET].kind == OPERAND_VARIABLE;
}

// Holding a load costs time. So it is not done for globals that no store names, such as constants,
// nor for an array that an unrolled loop reads from end to end.
static void mark_speculated(Pool *pool, const Program *program, ProgramFacts *facts) {
    enum { MOST_PLACES = 12 };
    typedef struct {
        bool is_stored;
        unsigned places;
        uint64_t furthest;
    } Uses;
    Uses *uses = NEW_ARRAY(pool, Uses, program->variables.count);
    VEC_FOR_EACH (instruction, &program->code) {
        const Operand *place = &instruction->operands[SLOT_OFFSET];
        if (place->kind != OPERAND_VARIABLE)
            continue;
        uses[place->index].is_stored |= instruction_has(instruction, FLAG_WRITES);
        if (loads_fixed_place(instruction) && place->bits > uses[place->index].furthest) {
            uses[place->index].furthest = place->bits;
            uses[place->index].places++;
        }
    }
    VEC_FOR_EACH (load, &program->code) {
        const Operand *place = &load->operands[SLOT_OFFSET];
        bool is_shared = is_shared_variable(program, place);
        if (!loads_fixed_place(load) || uses[place->index].places > MOST_PLACES ||
            !(is_shared || (uses[place->index].is_stored && load->vector_shift == 0)))
            continue;
        facts->instructions[load - program->code.items].may_be_speculated = true;
        facts->instructions[load - program->code.items].is_plain_access = false;
        facts->speculates_globals |= !is_shared;
    }
    pool_free(uses);
}

// Only a launch can put a shared array's address in a kernel's argument.
static bool passes_shared(const Program *program) {
    VEC_FOR_EACH (step, &program->steps)
        for (size_t i = 0; step->kind == STEP_LAUNCH && i < step->launch.arguments.count; i++)
            if (is_shared_variable(program, &step->launch.arguments.items[i]))
                return true;
    return false;
}

static InstructionFacts facts_of(const Program *program, const Op *op, bool follows_shared,
                                 bool follows_arguments) {
    bool used_names = program->functions.items[op->function].used_names;
    const Instruction *instruction = op->instruction;
    const Operand *dest = &instruction->operands[SLOT_DEST];
    InstructionFacts facts = {.crosses = instruction_has(instruction, FLAG_CROSSES)};
    facts.access_kind = (uint8_t)access_kind_of(op);
    facts.may_spin = instruction->opcode == OP_LOAD_RELAXED && may_spin(op);
    facts.is_simple = op->kind == KIND_BRANCH || (op->compute && !facts.crosses);
    if (dest->kind == OPERAND_REGISTER) {
        facts.written = (uint8_t)register_row(dest->index);
        facts.written_count = dest->words;
        facts.makes_frame =
            used_names && dest->index == REGISTER_SP && instruction->opcode == OP_SUB;
        facts.is_simple &= !facts.makes_frame;
    }
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        const Operand *operand = &instruction->operands[slot];
        facts.names_array |= follows_shared && is_shared_variable(program, operand);
        facts.names_array |= follows_arguments && operand->kind == OPERAND_ARGUMENT;
        for (unsigned word = 0; operand->kind == OPERAND_REGISTER && word < operand->words;
             word++) {
            unsigned row = register_row(operand->index + word);
            facts.rows |= row_bit(row);
            if (slot == SLOT_DEST)
                continue;
            facts.read_rows |= row_bit(row);
            facts.read[facts.read_count++] = (uint8_t)row;
        }
    }
    facts.is_plain_access = instruction->opcode == OP_LOAD || instruction->opcode == OP_STORE ||
                            op->kind == KIND_ATOMIC;
    facts.divides_quietly =
        instruction->opcode == OP_DIV_QUIET || instruction->opcode == OP_REM_QUIET;
    facts.is_simple &= !facts.names_array && !facts.divides_quietly;
    return facts;
}

// The assembler makes functions with named registers keep the convention, unless they use sp.
static unsigned flags_of(const Function *function, const Instruction *instruction) {
    const Operand *base = &instruction->operands[SLOT_BASE];
    bool is_below_sp = base->kind == OPERAND_REGISTER && base->index == REGISTER_SP &&
                       (int32_t)instruction->operands[SLOT_OFFSET].bits < 0;
    unsigned written =
        instruction_has(instruction, FLAG_WRITES) ? instruction_access_bytes(instruction) : 0;
    return (opcode_is_fence(instruction->opcode) ? HAS_FENCE : 0) |
           (written == 1 ? WRITES_1_BYTE : 0) | (written == 2 ? WRITES_2_BYTES : 0) |
           (instruction->opcode == OP_ATOM_CAS ? HAS_CAS : 0) |
           (instruction->opcode == OP_STORE_ASYNC ? HAS_COPY : 0) |
           (instruction->opcode == OP_CALL ? HAS_CALL : 0) |
           (!function->used_names || is_below_sp ? MAY_BREAK_CONVENTION : 0);
}

// `named_by` has, for each variable, the last function that was seen to name it.
static void list_shared(Pool *pool, const Program *program, const Instruction *instruction,
                        FunctionFacts *function, const FunctionFacts **named_by) {
    for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
        const Operand *operand = &instruction->operands[slot];
        if (!is_shared_variable(program, operand) || named_by[operand->index] == function)
            continue;
        named_by[operand->index] = function;
        VEC_PUSH(pool, &function->shared_variables, &program->variables.items[operand->index]);
    }
}

ProgramFacts program_facts(Pool *pool, const Code *code) {
    const Program *program = code->program;
    InstructionFacts *all = NEW_ARRAY(pool, InstructionFacts, program->code.count);
    FunctionFacts *functions = NEW_ARRAY(pool, FunctionFacts, program->functions.count);
    const FunctionFacts **named_by =
        NEW_ARRAY(pool, const FunctionFacts *, program->variables.count);
    bool follows_shared = has_several_shared(program), follows_arguments = passes_shared(program);
    unsigned accesses[TOUCHES] = {0};
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        functions[i].flags = runtime_keeps_heap(program, function) ? KEEPS_HEAP : 0;
        for (uint32_t at = function->first; at < function->end; at++) {
            const Op *op = code_op(code, i, at);
            all[at] = facts_of(program, op, follows_shared, follows_arguments);
            if (op_touches_memory(op))
                all[at].range_index = accesses[touch_of(all[at].access_kind)]++ % RANGES;
            functions[i].flags |= flags_of(function, &program->code.items[at]);
            list_shared(pool, program, &program->code.items[at], &functions[i], named_by);
        }
    }
    pool_free(named_by);
    for (uint32_t i = 0; i < program->local_uses.count; i++) {
        InstructionFacts *facts = &all[program->local_uses.items[i].at];
        facts->is_simple = facts->is_plain_access = false;
        facts->names_array = true;
        facts->local_use = 1 + i;
    }
    VEC_FOR_EACH (at, &program->bare_returns)
        all[*at].lacks_result = true;
    for (uint32_t i = (uint32_t)program->unset_names.count; i-- > 0;) {
        InstructionFacts *facts = &all[program->unset_names.items[i].at];
        facts->is_simple = false;
        facts->has_unset_names = true;
        facts->first_unset_name = i;
    }
    ProgramFacts facts = {.instructions = all, .functions = functions};
    if (program->independent_lanes)
        mark_speculated(pool, program, &facts);
    runtime_find_heap(program, &facts.heap, &facts.heap_map);
    return facts;
}
