// Where a warp's load, store or atomic will go: its sectors of global memory, or its banks.
#include "analysis/debugger/views/views.h"
#include "analysis/describe.h"
#include "vm/simt/view.h"

#include <inttypes.h>

// Gives the lanes whose access will fault.
static LaneMask find_addresses(const Warp *warp, Access *access) {
    const Op *op = warp_pc(warp);
    LaneMask faulting = 0;
    *access = (Access){.bytes = op->access_bytes};
    FOR_EACH_LANE (lane, warp_acting_lanes(warp)) {
        uint64_t whole = lane_address(warp, op, lane);
        uint32_t address = (uint32_t)whole;
        bool is_partial = op->instruction->opcode == OP_LOAD_PARTIAL;
        uint32_t needed = is_partial ? warp_row(warp, op->a)->lane[lane] : access->bytes;
        Space space = whole == address ? space_of(&warp->memory, address, needed) : SPACE_COUNT;
        access->address.lane[lane] = address;
        access->mask |= 1U << lane;
        *(space == SPACE_COUNT || address % access->bytes ? &faulting : &access->lanes[space]) |=
            1U << lane;
    }
    return faulting;
}

// The lanes whose address is in the same piece of that size as the first of them.
static LaneMask take_group(const Access *access, LaneMask *lanes, uint32_t size) {
    uint32_t piece = access->address.lane[lowest_lane(*lanes)] / size;
    LaneMask group = 0;
    FOR_EACH_LANE (lane, *lanes)
        group |= (LaneMask)(access->address.lane[lane] / size == piece) << lane;
    *lanes &= ~group;
    return group;
}

static void add_group(const Warp *warp, const Access *access, LaneMask group, Text *text) {
    uint32_t first = access->address.lane[lowest_lane(group)];
    text_add(text, count_lanes(group) == 1 ? "lane " : "lanes ");
    view_lane_set(group, text);
    text_add(text, ": ");
    describe_address(warp->block->launch, first, text);
    bool all_same = take_group(access, &(LaneMask){group}, 1) == group;
    text_add(text, all_same ? "" : " and on");
}

static void add_sectors(const Warp *warp, const Access *access, Text *text) {
    LaneMask lanes = access->lanes[SPACE_GLOBAL];
    LineUse lines[WARP_LANES];
    unsigned line_count = coalesce_global(&access->address, lanes, lines);
    unsigned sectors = count_sectors(lines, line_count);
    text_printf(text, "global memory: %u sector%s in %u line%s\n", sectors, plural(sectors),
                line_count, plural(line_count));
    while (lanes) {
        uint32_t address = access->address.lane[lowest_lane(lanes)];
        text_printf(text, "  sector 0x%08x  ", address / SECTOR_BYTES * SECTOR_BYTES);
        add_group(warp, access, take_group(access, &lanes, SECTOR_BYTES), text);
        text_add_char(text, '\n');
    }
}

static void add_banks(const Warp *warp, const Access *access, Text *text) {
    unsigned banks = (unsigned)warp->block->launch->machine->shared.banks;
    unsigned passes = bank_conflict_passes(&access->address, access->lanes[SPACE_SHARED],
                                           access->bytes, banks, (RequestKind)warp_pc(warp)->kind);
    text_printf(text, "shared memory: %u pass%s\n", passes, passes == 1 ? "" : "es");
    for (unsigned bank = 0; bank < banks; bank++) {
        LaneMask lanes = 0;
        FOR_EACH_LANE (lane, access->lanes[SPACE_SHARED])
            lanes |= (LaneMask)(access->address.lane[lane] / 4 % banks == bank) << lane;
        while (lanes) {
            text_printf(text, "  bank %-2u  ", bank);
            add_group(warp, access, take_group(access, &lanes, 4), text);
            text_add_char(text, '\n');
        }
    }
}

static void view_access_of(const Debugger *debugger, const Warp *warp, Text *text) {
    Access access;
    LaneMask faulting = find_addresses(warp, &access);
    describe_where(debugger->program, warp_pc(warp)->index, text);
    text_add(text, ": ");
    disassembler_add(debugger->disassembler, warp_pc(warp)->index, text);
    text_printf(text, "\n%u lane%s, %u byte%s each\n", count_lanes(access.mask),
                plural(count_lanes(access.mask)), access.bytes, plural(access.bytes));
    if (access.lanes[SPACE_GLOBAL])
        add_sectors(warp, &access, text);
    if (access.lanes[SPACE_SHARED])
        add_banks(warp, &access, text);
    if (access.lanes[SPACE_LOCAL]) {
        LineUse lines[MAX_LINES];
        unsigned sectors = count_sectors(
            lines, coalesce_local(&access.address, access.lanes[SPACE_LOCAL], access.bytes, lines));
        text_printf(text, "the stack: %u sector%s\n", sectors, plural(sectors));
    }
    text_add(text, faulting ? "out of bounds or misaligned:\n" : "");
    FOR_EACH_LANE (lane, faulting) {
        uint64_t whole = lane_address(warp, warp_pc(warp), lane);
        if (whole <= UINT32_MAX)
            continue;
        text_printf(text, "  0x%" PRIx64 "  lane %u: past 32 bits\n", whole, lane);
        faulting &= ~(1U << lane);
    }
    while (faulting) {
        text_printf(text, "  0x%08x  ", access.address.lane[lowest_lane(faulting)]);
        add_group(warp, &access, take_group(&access, &faulting, 1), text);
        text_add_char(text, '\n');
    }
}

void view_access(Debugger *debugger, Text *text) {
    const Warp *warp = debugger_warp(debugger);
    if (warp->state != WARP_EXITED && op_touches_memory(warp_pc(warp)))
        view_access_of(debugger, warp, text);
    else if (warp->state == WARP_EXITED || history_now(debugger->history).kind == POINT_END)
        text_add(text, "The warp is not at a load, store or atomic.\n");
    else if (!debugger_peek_at_access(debugger, view_access_of, text))
        text_add(text, "No load, store or atomic of this warp was found ahead.\n");
}
