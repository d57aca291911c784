#include "vm/exec/transfer.h"

#include "vm/exec/core.h"
#include "vm/exec/memory.h"

#include <string.h>

unsigned transfer_resolve(Core *core, const Warp *warp, const Op *op) {
    Access *access = &core->access;
    const Instruction *instruction = op->instruction;
    FOR_EACH_LANE (lane, access->mask) {
        uint32_t address = access->address.lane[lane];
        if (instruction->a64.is_on && lane_address(warp, op, lane) > UINT32_MAX)
            return lane;
        Space space = space_of(core->launch, address, access->bytes);
        if (space == SPACE_COUNT && instruction->opcode == OP_LOAD_PARTIAL) {
            uint32_t needed = warp_row(warp, op->a)->lane[lane];
            space = space_of(core->launch, address, needed > 0 ? needed : 1);
            access->overhanging |= 1U << lane;
        }
        if (space == SPACE_COUNT || (address & (access->bytes - 1)))
            return lane;
        access->lanes[space] |= 1U << lane;
    }
    if (access->lanes[SPACE_SHARED])
        access->shared_passes = count_bank_passes(
            &access->address, access->lanes[SPACE_SHARED], access->bytes,
            (unsigned)core->launch->machine->shared.banks, op->kind == KIND_ATOMIC);
    if (access->lanes[SPACE_GLOBAL]) {
        access->lines = core->lines;
        access->first_line = 0;
        access->line_count = list_lines(&access->address, access->lanes[SPACE_GLOBAL], core->lines);
        access->global_sectors = count_sectors(core->lines, access->line_count);
        access->l1_bank_passes = count_l1_bank_passes(core, &access->address,
                                                      access->lanes[SPACE_GLOBAL], access->bytes);
    }
    if (access->lanes[SPACE_LOCAL]) {
        LineUse lines[MAX_LOCAL_LINES];
        access->local_sectors = count_sectors(lines, list_local_lines(access, lines));
    }
    return WARP_LANES;
}

// Where one word of a lane's value is on the host.
static inline uint8_t *locate(const Warp *warp, const Access *access, unsigned lane,
                              unsigned word) {
    uint32_t address = access->address.lane[lane] + 4 * word;
    if (access->memory)
        return access->memory + ((int64_t)address - access->first);
    return lane_byte(warp, lane, address);
}

static inline uint32_t read_piece(const uint8_t *memory, unsigned bytes) {
    if (bytes < 4)
        return bytes == 1 ? memory[0] : memory[0] | (uint32_t)memory[1] << 8;
    uint32_t word;
    memcpy(&word, memory, 4);
    return word;
}

static inline void write_piece(uint8_t *memory, unsigned bytes, uint32_t value) {
    if (bytes >= 4)
        memcpy(memory, &value, 4);
    else if (bytes == 2)
        memcpy(memory, &value, 2);
    else
        memory[0] = (uint8_t)value;
}

// The lanes are all in one piece of the host's memory, and each moves a word or less.
static inline void load_pieces(const Access *access, LaneMask lanes, unsigned bytes, Row *row) {
    const uint8_t *memory = access->memory;
    int64_t first = access->first;
    FOR_EACH_LANE (lane, lanes)
        row->lane[lane] = read_piece(memory + (access->address.lane[lane] - first), bytes);
}

static inline void store_pieces(const Access *access, LaneMask lanes, unsigned bytes,
                                const Row *row) {
    uint8_t *memory = access->memory;
    int64_t first = access->first;
    FOR_EACH_LANE (lane, lanes)
        write_piece(memory + (access->address.lane[lane] - first), bytes, row->lane[lane]);
}

// The bytes that are not there read as zero.
static void load_overhanging(const Warp *warp, const Access *access, unsigned lane, Row *rows) {
    uint32_t words[4] = {0};
    for (unsigned n = 0; n < access->bytes; n++) {
        const uint8_t *byte = lane_byte(warp, lane, access->address.lane[lane] + n);
        words[n / 4] |= byte ? (uint32_t)*byte << n % 4 * 8 : 0;
    }
    for (unsigned word = 0; 4 * word < access->bytes; word++)
        rows[word].lane[lane] = words[word];
}

void transfer_load(const Warp *warp, const Access *access, LaneMask lanes, Row *rows) {
    unsigned bytes = access->bytes;
    FOR_EACH_LANE (lane, lanes & access->overhanging)
        load_overhanging(warp, access, lane, rows);
    lanes &= ~access->overhanging;
    if (access->memory && bytes == 1)
        load_pieces(access, lanes, 1, rows);
    else if (access->memory && bytes == 2)
        load_pieces(access, lanes, 2, rows);
    else
        for (unsigned word = 0; 4 * word < bytes; word++)
            FOR_EACH_LANE (lane, lanes)
                rows[word].lane[lane] = read_piece(locate(warp, access, lane, word), bytes);
}

void transfer_extend(const Op *op, LaneMask lanes, Row *row) {
    Type type = op->instruction->type;
    if (type != TYPE_I8 && type != TYPE_I16)
        return;
    uint32_t sign = type == TYPE_I8 ? 0x80 : 0x8000;
    FOR_EACH_LANE (lane, lanes)
        row->lane[lane] = (row->lane[lane] ^ sign) - sign;
}

void transfer_store(const Warp *warp, const Access *access, LaneMask lanes, const Row *rows) {
    unsigned bytes = access->bytes;
    global_before_write(warp->block->launch->memory, access, lanes & access->lanes[SPACE_GLOBAL]);
    if (access->memory && bytes == 4 && access->consecutive)
        memcpy(access->memory, rows, sizeof(Row));
    else if (access->memory && bytes == 4)
        store_pieces(access, lanes, 4, rows);
    else if (access->memory && bytes == 1)
        store_pieces(access, lanes, 1, rows);
    else
        for (unsigned word = 0; 4 * word < bytes; word++)
            FOR_EACH_LANE (lane, lanes)
                write_piece(locate(warp, access, lane, word), bytes, rows[word].lane[lane]);
}

#define EXCHANGE(Word)                                                                             \
    do {                                                                                           \
        Word old = __atomic_load_n((Word *)memory, __ATOMIC_RELAXED);                              \
        while (!__atomic_compare_exchange_n((Word *)memory, &old,                                  \
                                            (Word)atomic_result(instruction, old, a, b), true,     \
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))                   \
            continue;                                                                              \
        return old;                                                                                \
    } while (0)

// One lane's atomic, while other host threads may be at the same bytes. Gives the old value.
static uint64_t exchange_among_threads(void *memory, const Instruction *instruction, uint64_t a,
                                       uint64_t b) {
    switch (type_bytes(instruction->type)) {
    case 1: EXCHANGE(uint8_t);
    case 2: EXCHANGE(uint16_t);
    case 4: EXCHANGE(uint32_t);
    default: EXCHANGE(uint64_t);
    }
}

void transfer_atomic(const Warp *warp, const Op *op, const Access *access, LaneMask lanes,
                     const Row *a, const Row *b) {
    const Core *core = warp->block->core;
    if (core->observers->count > 0) {
        Access part = *access;
        part.mask = lanes;
        for (Space space = 0; space < SPACE_COUNT; space++)
            part.lanes[space] &= lanes;
        NOTIFY(core->observers, atomic, warp, op, &part);
    }
    Instruction unflushed = *op->instruction; // As on a GPU, .ftz acts only in global memory.
    unflushed.flushes = false;
    global_before_write(core->launch->memory, access, lanes & access->lanes[SPACE_GLOBAL]);
    unsigned words = op->result_words;
    Row *result = warp_row(warp, op->d);
    FOR_EACH_LANE (lane, lanes) {
        uint64_t a_value = row_value(a, words, lane);
        uint64_t b_value = op->instruction->opcode == OP_ATOM_CAS ? row_value(b, words, lane) : 0;
        uint64_t old = 0;
        bool is_global = access->lanes[SPACE_GLOBAL] >> lane & 1;
        if (core->among_threads && is_global) {
            old = exchange_among_threads(locate(warp, access, lane, 0), op->instruction, a_value,
                                         b_value);
        } else {
            for (unsigned word = 0; word < words; word++)
                old |= (uint64_t)read_piece(locate(warp, access, lane, word), access->bytes)
                       << 32 * word;
            uint64_t new =
                atomic_result(is_global ? op->instruction : &unflushed, old, a_value, b_value);
            for (unsigned word = 0; word < words; word++)
                write_piece(locate(warp, access, lane, word), access->bytes,
                            (uint32_t)(new >> 32 * word));
        }
        row_set_value(result, words, lane, old);
    }
}

bool transfer_execute(Core *core, Warp *warp, const Op *op) {
    const Access *access = &core->access;
    FOR_EACH_LANE (lane, access->lanes[SPACE_LOCAL])
        if (!stack_reach(warp, access->address.lane[lane], lane))
            return false;

    LaneMask now = access->mask;
    bool through_pending = core->pending && access->lanes[SPACE_GLOBAL];
    if (through_pending &&
        (op->kind != KIND_LOAD || pending_atomic_overlaps(core->pending, access))) {
        pending_add(core, warp, op);
        now &= ~access->lanes[SPACE_GLOBAL];
        through_pending = false;
    }
    if (!now)
        return true;

    if (op->kind == KIND_STORE) {
        transfer_store(warp, access, now, warp_row(warp, op->a));
    } else if (op->kind == KIND_ATOMIC) {
        transfer_atomic(warp, op, access, now, warp_row(warp, op->a), warp_row(warp, op->b));
    } else {
        Row *result = warp_row(warp, op->d);
        transfer_load(warp, access, now, result);
        if (through_pending)
            pending_forward(core->pending, access, result);
        transfer_extend(op, now, result);
    }
    return true;
}
