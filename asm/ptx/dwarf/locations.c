#include "asm/ptx/dwarf/locations.h"

enum {
    DW_OP_addr = 0x03,
    DW_OP_plus_uconst = 0x23,
    DW_OP_regx = 0x90,
    DW_OP_fbreg = 0x91,
    DW_OP_bregx = 0x92,
};

static bool accept_operation(DwarfCursor *code, uint64_t operation) {
    DwarfCursor after = *code;
    bool found = dwarf_read_fixed(&after, 1) == operation;
    *code = found ? after : *code;
    return found;
}

// A PTX register has no number, so the characters of its name stand for one, the first in the
// highest byte: %r1 is 0x257231.
static const char *read_register(Pool *pool, DwarfCursor *code) {
    uint64_t characters = dwarf_read_leb128(code, false);
    Text name = {.pool = pool};
    for (int shift = 56; shift >= 0; shift -= 8)
        if (characters >> shift != 0)
            text_add_char(&name, (char)(characters >> shift));
    return text_string(&name);
}

// DW_AT_address_class is not needed, because a symbol's declaration gives its state space, and all
// the spaces share one range of addresses.
static DwarfLocation read_expression(Pool *pool, const Dwarf *dwarf, DwarfCursor code) {
    DwarfLocation location = {0};
    uint64_t operation = dwarf_read_fixed(&code, 1);
    if (operation == DW_OP_regx || operation == DW_OP_bregx) {
        location.kind = operation == DW_OP_regx ? LOCATION_REGISTER : LOCATION_AT_REGISTER;
        location.name = read_register(pool, &code);
        location.number = operation == DW_OP_bregx ? dwarf_read_leb128(&code, true) : 0;
    } else if (operation == DW_OP_addr) {
        DwarfAddress address = dwarf_read_address(&code, dwarf->address_bytes);
        location.kind = address.symbol ? LOCATION_AT_SYMBOL : LOCATION_UNKNOWN;
        location.name = address.symbol;
        location.number = address.number;
        while (accept_operation(&code, DW_OP_plus_uconst))
            location.number += dwarf_read_leb128(&code, false);
    } else if (operation == DW_OP_fbreg) {
        location = (DwarfLocation){LOCATION_IN_FRAME, .number = dwarf_read_leb128(&code, true)};
    }
    return code.failed || code.at != code.end ? (DwarfLocation){0} : location;
}

// Both kinds of list are pairs of labels, up to a pair of zeros. It is empty if it is malformed.
static DwarfLocations read_list(Pool *pool, const Dwarf *dwarf, const DwarfSection *section,
                                uint64_t offset) {
    DwarfLocations list = {0};
    for (DwarfCursor data = dwarf_cursor(section, offset);;) {
        const char *from = dwarf_read_address(&data, dwarf->address_bytes).symbol;
        const char *to = dwarf_read_address(&data, dwarf->address_bytes).symbol;
        if (!from || !to || data.failed)
            return from || to || data.failed ? (DwarfLocations){0} : list;
        DwarfLocation location = {0};
        if (section == &dwarf->sections->locations)
            location =
                read_expression(pool, dwarf, dwarf_read_block(&data, dwarf_read_fixed(&data, 2)));
        location.from = from;
        location.to = to;
        VEC_PUSH(pool, &list, location);
    }
}

DwarfLocations dwarf_variable_locations(Pool *pool, const Dwarf *dwarf,
                                        const DwarfEntry *variable) {
    DwarfAttribute where = dwarf_attribute(dwarf, variable, DW_AT_location);
    DwarfAttribute value = dwarf_attribute(dwarf, variable, DW_AT_const_value);
    DwarfLocations list = {0};
    if (where.kind == DWARF_NUMBER)
        return read_list(pool, dwarf, &dwarf->sections->locations, where.number);
    uint64_t bytes = value.block.end - value.block.at;
    if (where.kind == DWARF_BLOCK)
        VEC_PUSH(pool, &list, read_expression(pool, dwarf, where.block));
    else if (value.kind == DWARF_NUMBER)
        VEC_PUSH(pool, &list, (DwarfLocation){LOCATION_CONSTANT, .number = value.number});
    else if (value.kind == DWARF_BLOCK && bytes <= 8)
        VEC_PUSH(
            pool, &list,
            (DwarfLocation){LOCATION_CONSTANT, .number = dwarf_read_fixed(&value.block, bytes)});
    return list;
}

DwarfLocations dwarf_code_ranges(Pool *pool, const Dwarf *dwarf, const DwarfEntry *scope) {
    DwarfAttribute ranges = dwarf_own_attribute(scope, DW_AT_ranges);
    if (ranges.kind == DWARF_NUMBER)
        return read_list(pool, dwarf, &dwarf->sections->ranges, ranges.number);
    DwarfLocation range = {.from = dwarf_own_attribute(scope, DW_AT_low_pc).text,
                           .to = dwarf_own_attribute(scope, DW_AT_high_pc).text};
    DwarfLocations list = {0};
    if (range.from && range.to)
        VEC_PUSH(pool, &list, range);
    return list;
}

bool dwarf_member_offset(const DwarfEntry *member, uint64_t *offset) {
    DwarfAttribute where = dwarf_own_attribute(member, DW_AT_data_member_location);
    *offset = where.number; // That of a union's member may be left out.
    if (where.kind != DWARF_BLOCK)
        return true;
    bool adds = accept_operation(&where.block, DW_OP_plus_uconst);
    *offset = dwarf_read_leb128(&where.block, false);
    return adds && !where.block.failed && !dwarf_has_more(&where.block);
}
