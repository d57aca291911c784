// The calling convention: what a function does on entry, around each call and at each ret.
#include "asm/regalloc/assign.h"
#include "asm/regalloc/emit.h"
#include "support/arith.h"

enum { SPARE_QUAD = 12 }; // r12 to r15 are free once a call's registers are set.

// A parallel move: copies between registers that must seem to happen at once.
typedef struct {
    struct {
        uint32_t to, from;
    } items[FIRST_KEPT_REGISTER];
    unsigned count;
    RegisterSet filled; // Every register that ends up holding something, moved or not.
} Moves;

static void add_move(Moves *moves, uint32_t to, uint32_t from) {
    registers_add(&moves->filled, registers_from(to, 1));
    if (to == from)
        return;
    moves->items[moves->count].to = to;
    moves->items[moves->count++].from = from;
}

static bool is_still_read(const Moves *moves, uint32_t number) {
    for (unsigned i = 0; i < moves->count; i++)
        if (moves->items[i].from == number)
            return true;
    return false;
}

// If every move would overwrite another's source, they form a cycle. A spare register breaks it.
static void break_cycle(Emitter *emitter, Moves *moves) {
    uint32_t spare = 0;
    while (registers_have_any(&moves->filled, spare, 1))
        spare++;
    emit_copy(emitter, in_registers(spare, 1), in_registers(moves->items[0].from, 1));
    moves->items[0].from = spare;
}

static void emit_moves(Emitter *emitter, Moves *moves) {
    while (moves->count > 0) {
        unsigned next = 0;
        while (next < moves->count && is_still_read(moves, moves->items[next].to))
            next++;
        if (next == moves->count) {
            break_cycle(emitter, moves);
            continue;
        }
        emit_copy(emitter, in_registers(moves->items[next].to, 1),
                  in_registers(moves->items[next].from, 1));
        for (moves->count--; next < moves->count; next++)
            moves->items[next] = moves->items[next + 1];
    }
}

static uint32_t stack_offset(uint32_t argument_word) {
    return (argument_word - ARGUMENT_REGISTERS) * WORD_BYTES;
}

static void copy_saved_registers(Emitter *emitter, bool to_frame) {
    const StackFrame *frame = &emitter->allocator->frame;
    uint32_t offset = frame->saved_offset;
    for (uint32_t number = FIRST_KEPT_REGISTER; number < MAX_REGISTERS; number++) {
        if (!registers_have_any(&frame->saved, number, 1))
            continue;
        Storage slot = in_frame(offset, 1), kept = in_registers(number, 1);
        emit_copy(emitter, to_frame ? slot : kept, to_frame ? kept : slot);
        offset += WORD_BYTES;
    }
}

// One word of a parameter: which word of the arguments it is, and where the body wants it.
typedef struct {
    uint32_t word;
    Storage home;
} Arrival;

typedef VEC(Arrival) Arrivals;

static Arrivals list_arrivals(const Allocator *allocator) {
    Arrivals arrivals = {0};
    uint32_t words = 0;
    VEC_FOR_EACH (parameter, &allocator->function->parameters) {
        uint32_t first = place_argument(&words, parameter->words);
        for (unsigned i = 0; parameter->kind == OPERAND_NAME && i < parameter->words; i++)
            if (allocator->values.items[parameter->index].arriving_words >> i & 1)
                VEC_PUSH(allocator->pool, &arrivals,
                         (Arrival){first + i, storage_part(locate(allocator, parameter), i, 1)});
    }
    return arrivals;
}

static void load_from_caller(Emitter *emitter, uint32_t dest, uint32_t word) {
    const StackFrame *frame = &emitter->allocator->frame;
    if (frame->realigns) {
        emit_load(emitter, dest, REGISTER_SP, frame->old_sp_offset);
        emit_load(emitter, dest, dest, stack_offset(word));
    } else {
        emit_load(emitter, dest, REGISTER_SP, frame->bytes + stack_offset(word));
    }
}

static void receive_parameters(Emitter *emitter, const Arrivals *arrivals) {
    Moves moves = {0};
    VEC_FOR_EACH (arrival, arrivals) {
        if (arrival->home.in_frame) {
            uint32_t source = min_u64(arrival->word, ARGUMENT_REGISTERS);
            if (arrival->word >= ARGUMENT_REGISTERS)
                load_from_caller(emitter, source, arrival->word);
            emit_copy(emitter, arrival->home, in_registers(source, 1));
        } else if (arrival->word < ARGUMENT_REGISTERS) {
            add_move(&moves, arrival->home.operand.index, arrival->word);
        }
    }
    emit_moves(emitter, &moves);
    VEC_FOR_EACH (arrival, arrivals)
        if (!arrival->home.in_frame && arrival->word >= ARGUMENT_REGISTERS)
            load_from_caller(emitter, arrival->home.operand.index, arrival->word);
}

void emit_prologue(Emitter *emitter) {
    const StackFrame *frame = &emitter->allocator->frame;
    Arrivals arrivals = list_arrivals(emitter->allocator);
    if (frame->realigns) {
        uint32_t spare =
            arrivals.count ? min_u64(VEC_LAST(&arrivals)->word + 1, ARGUMENT_REGISTERS) : 0;
        emit_copy(emitter, in_registers(spare, 1), in_registers(REGISTER_SP, 1));
        emit_binary(emitter, OP_SUB, REGISTER_SP, REGISTER_SP, frame->bytes);
        emit_binary(emitter, OP_AND, REGISTER_SP, REGISTER_SP, -(uint32_t)STACK_ALIGNMENT);
        emit_copy(emitter, in_frame(frame->old_sp_offset, 1), in_registers(spare, 1));
    } else if (frame->bytes > 0) {
        emit_binary(emitter, OP_SUB, REGISTER_SP, REGISTER_SP, frame->bytes);
    }
    copy_saved_registers(emitter, true);
    receive_parameters(emitter, &arrivals);
}

// Something that a call wants in r0 to r15 or on the stack, and where it is now.
typedef struct {
    Storage to, from;
} Transfer;

typedef VEC(Transfer) Transfers;

// A call's guard and target must outlast the arguments' moves. Gives where one will be by then.
static Operand shelter(const Allocator *allocator, Transfers *transfers, const Operand *operand,
                       uint32_t argument_words, uint32_t spare) {
    Storage from = locate(allocator, operand), to = from;
    if (from.in_frame || (is_in_registers(from) && from.operand.index < FIRST_KEPT_REGISTER)) {
        bool is_safe = !from.in_frame && from.operand.index >= argument_words &&
                       from.operand.index < ARGUMENT_REGISTERS;
        if (!is_safe)
            to = in_registers(spare, 1);
        VEC_PUSH(allocator->pool, transfers, (Transfer){to, from});
    }
    return to.operand;
}

// Nothing that is live after the call is in r0 to r15, so this needs no guard even if the call has.
static void emit_transfers(Emitter *emitter, const Transfers *transfers) {
    Moves moves = {0};
    VEC_FOR_EACH (transfer, transfers) {
        if (transfer->to.in_frame && !transfer->from.in_frame)
            emit_copy(emitter, transfer->to, transfer->from);
        else if (is_in_registers(transfer->from))
            for (unsigned i = 0; i < transfer->from.operand.words; i++)
                add_move(&moves, transfer->to.operand.index + i, transfer->from.operand.index + i);
    }
    emit_moves(emitter, &moves);
    VEC_FOR_EACH (transfer, transfers) {
        if (transfer->to.in_frame && transfer->from.in_frame) {
            Storage spare = in_registers(SPARE_QUAD, transfer->from.operand.words);
            emit_copy(emitter, spare, transfer->from);
            emit_copy(emitter, transfer->to, spare);
        } else if (!transfer->to.in_frame && !is_in_registers(transfer->from)) {
            emit_copy(emitter, transfer->to, transfer->from);
        }
    }
}

static void set_guard(Emitter *emitter, Operand guard, const Instruction *instruction) {
    emitter->guard = guard;
    emitter->guard_negated = instruction->guard_negated;
}

static void take_result(Emitter *emitter, const Instruction *call) {
    const Operand *dest = &call->operands[SLOT_DEST];
    Storage home = locate(emitter->allocator, dest), result = in_registers(0, dest->words);
    if (same_storage(home, result))
        return;
    Storage guard = locate(emitter->allocator, &call->operands[SLOT_GUARD]);
    // A quad takes two movs, the first of which might overwrite the guard.
    if (guard.in_frame || (instruction_is_guarded(call) && dest->words == MAX_NAME_WORDS)) {
        Storage spare = in_registers(SPARE_QUAD, 1);
        if (!home.in_frame && home.operand.index == SPARE_QUAD)
            spare = in_registers(ARGUMENT_REGISTERS, 1);
        emit_copy(emitter, spare, guard);
        guard = spare;
    }
    set_guard(emitter, guard.operand, call);
    emit_copy(emitter, home, result);
}

void emit_call(Emitter *emitter, const Instruction *call) {
    const Allocator *allocator = emitter->allocator;
    Transfers transfers = {0};
    uint32_t words = 0;
    for (uint32_t i = 0; i < call->list_count; i++) {
        unsigned width = call->list[i].words;
        uint32_t word = place_argument(&words, width);
        Storage to = word < ARGUMENT_REGISTERS ? in_registers(word, width)
                                               : in_frame(stack_offset(word), width);
        VEC_PUSH(allocator->pool, &transfers, (Transfer){to, locate(allocator, &call->list[i])});
    }
    Operand target =
        shelter(allocator, &transfers, &call->operands[SLOT_A], words, ARGUMENT_REGISTERS);
    Operand guard =
        shelter(allocator, &transfers, &call->operands[SLOT_GUARD], words, ARGUMENT_REGISTERS + 1);
    emit_transfers(emitter, &transfers);
    pool_free(transfers.items);

    Emitter guarded = *emitter;
    set_guard(&guarded, guard, call);
    emit(&guarded, (Instruction){.opcode = OP_CALL, .operands = {[SLOT_A] = target}});
    if (call->operands[SLOT_DEST].kind != OPERAND_NONE)
        take_result(emitter, call);
}

// The way out of a guarded ret runs under its guard, not behind a branch, so that the flow graph
// and the reconvergence points stay as they were written.
void emit_epilogue(Emitter *emitter, const Instruction *ret) {
    const Allocator *allocator = emitter->allocator;
    const StackFrame *frame = &allocator->frame;
    Storage value = locate(allocator, &ret->operands[SLOT_A]);
    Storage result = in_registers(0, value.operand.words);
    Storage guard = locate(allocator, &ret->operands[SLOT_GUARD]);
    bool is_overwritten =
        is_in_registers(guard) &&
        (registers_have_any(&frame->saved, guard.operand.index, 1) ||
         (guard.operand.index < value.operand.words && !same_storage(value, result)));
    if (guard.in_frame || is_overwritten) {
        uint32_t unused = max_u64(allocator->registers_used, value.operand.words);
        Storage spare = in_registers(min_u64(unused, RET_GUARD_REGISTER), 1);
        emit_copy(emitter, spare, guard);
        guard = spare;
    }
    set_guard(emitter, guard.operand, ret);
    if (ret->operands[SLOT_A].kind != OPERAND_NONE)
        emit_copy(emitter, result, value);
    copy_saved_registers(emitter, false);
    if (frame->realigns)
        emit_load(emitter, REGISTER_SP, REGISTER_SP, frame->old_sp_offset);
    else if (frame->bytes > 0)
        emit_binary(emitter, OP_ADD, REGISTER_SP, REGISTER_SP, frame->bytes);
}
