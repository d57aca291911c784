#include "vm/exec/access.h"

#include "support/arith.h"
#include "vm/exec/core.h"

static uint64_t extended(A64 a64, Slot slot, uint32_t value) {
    return a64_is_signed(a64, slot) ? (uint64_t)(int32_t)value : value;
}

uint64_t lane_address(const Warp *warp, const Op *op, unsigned lane) {
    const Instruction *instruction = op->instruction;
    const Row *bases = warp_row(warp, op->base), *indexes = warp_row(warp, op->scaled);
    A64 a64 = instruction->a64;
    if (!a64.is_on)
        return (uint32_t)(bases->lane[lane] + (indexes->lane[lane] << op->scale_shift) +
                          op->offset);
    uint64_t base = instruction->operands[SLOT_BASE].words == 2
                        ? row_value(bases, 2, lane)
                        : extended(a64, SLOT_BASE, bases->lane[lane]);
    uint64_t index = instruction->operands[SLOT_INDEX].words == 2
                         ? row_value(indexes, 2, lane)
                         : extended(a64, SLOT_INDEX,
                                    (indexes->lane[lane] << a64.index_shift) + a64.index_addend);
    return base + (index << instruction->scale_shift) + op->a64_offset;
}

// A list of lines with no repeats. `slots` is a small hash table of 1 + their positions.
typedef struct {
    LineUse *lines;
    unsigned count;
    uint8_t slots[256];
} LineList;

static inline void add_sector(LineList *list, uint32_t line, unsigned sector) {
    uint8_t slot = (uint8_t)(line * 0x9e3779b1U >> 24);
    while (list->slots[slot] && list->lines[list->slots[slot] - 1].line != line)
        slot++;
    if (!list->slots[slot]) {
        list->lines[list->count++] = (LineUse){line, 0};
        list->slots[slot] = (uint8_t)list->count;
    }
    list->lines[list->slots[slot] - 1].sectors |= 1U << sector;
}

unsigned list_lines(const Row *address, LaneMask lanes, LineUse lines[WARP_LANES]) {
    LineList list = {.lines = lines};
    uint32_t previous = UINT32_MAX;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t sector = address->lane[lane] / SECTOR_BYTES;
        if (sector != previous)
            add_sector(&list, sector / LINE_SECTORS, sector % LINE_SECTORS);
        previous = sector;
    }
    return list.count;
}

static unsigned words_of(const Access *access) {
    return (access->bytes + 3) / 4;
}

static uint32_t stack_line(uint32_t address) {
    return (ADDRESS_STACK_TOP - 1 - address) / 4;
}

unsigned list_local_lines(const Access *access, LineUse lines[MAX_LOCAL_LINES]) {
    LaneMask lanes = access->lanes[SPACE_LOCAL];
    if (access->uniform) {
        uint8_t sectors = 0;
        for (unsigned sector = 0; sector < LINE_SECTORS; sector++)
            sectors |= (lanes >> 8 * sector & 0xff) ? 1U << sector : 0;
        for (unsigned word = 0; word < words_of(access); word++)
            lines[word] = (LineUse){stack_line(access->first + 4 * word), sectors};
        return words_of(access);
    }
    LineList list = {.lines = lines};
    FOR_EACH_LANE (lane, lanes)
        for (unsigned word = 0; word < words_of(access); word++)
            add_sector(&list, stack_line(access->address.lane[lane] + 4 * word), lane / 8);
    return list.count;
}

unsigned count_sectors(const LineUse *lines, unsigned count) {
    unsigned sectors = 0;
    for (unsigned i = 0; i < count; i++)
        sectors += sectors_in(lines[i].sectors);
    return sectors;
}

unsigned count_bank_passes(const Row *address, LaneMask lanes, unsigned bytes, unsigned banks,
                           bool take_turns) {
    // Accesses are aligned, so two are the same words or have none in common, and the banks of
    // their first words stand for the rest.
    unsigned passes_each = (unsigned)divide_up(bytes, 4 * banks);
    LaneMask asking[64] = {0};
    uint8_t distinct[64] = {0};
    unsigned most = 0;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t word = address->lane[lane] / 4;
        unsigned bank = word & (banks - 1);
        bool repeated = false;
        FOR_EACH_LANE (other, take_turns ? 0 : asking[bank])
            repeated |= address->lane[other] / 4 == word;
        if (repeated)
            continue;
        asking[bank] |= 1U << lane;
        if (++distinct[bank] > most)
            most = distinct[bank];
    }
    return most * passes_each;
}

unsigned count_l1_bank_passes(const Core *core, const Row *address, LaneMask lanes,
                              unsigned bytes) {
    const Machine *machine = core->launch->machine;
    if (!core->pending || machine->l1_lines_per_pass == 0)
        return 0;
    return count_bank_passes(address, lanes, bytes, (unsigned)machine->shared.banks, false);
}
