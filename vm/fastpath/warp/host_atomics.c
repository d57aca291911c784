#include "vm/fastpath/warp/host_atomics.h"

#include "vm/lanes/atomic.h"
#include "vm/simt/step.h"

#define EXCHANGE(Word)                                                                             \
    do {                                                                                           \
        Word old = __atomic_load_n((Word *)memory, __ATOMIC_RELAXED);                              \
        while (!__atomic_compare_exchange_n((Word *)memory, &old,                                  \
                                            (Word)atomic_result(instruction, true, old, a, b),     \
                                            true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))             \
            continue;                                                                              \
        return old;                                                                                \
    } while (0)

// Gives the old value.
static uint64_t exchange(void *memory, const Instruction *instruction, uint64_t a, uint64_t b) {
    switch (type_bytes(instruction->type)) {
    case 1: EXCHANGE(uint8_t);
    case 2: EXCHANGE(uint16_t);
    case 4: EXCHANGE(uint32_t);
    default: EXCHANGE(uint64_t);
    }
}

void perform_among_threads(const Warp *warp, const Op *op, Access *access) {
    LaneMask lanes = access->lanes[SPACE_GLOBAL];
    if (lanes && warp->block->runner->observers->count > 0)
        warp_announce_atomic(warp, op, access, lanes);
    global_before_write(warp->memory.globals, &access->address, lanes, access->bytes);
    unsigned words = op->result_words;
    FOR_EACH_LANE (lane, lanes)
        row_set_value(warp_row(warp, op->d), words, lane,
                      exchange(access_byte(&warp->memory, access, lane, 0), op->instruction,
                               row_value(warp_row(warp, op->a), words, lane),
                               row_value(warp_row(warp, op->b), words, lane)));
    access->mask &= ~lanes;
    access->lanes[SPACE_GLOBAL] = 0;
}
