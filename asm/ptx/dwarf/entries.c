#include "asm/ptx/dwarf/entries.h"

enum {
    DW_FORM_addr = 0x01,
    DW_FORM_block2 = 0x03,
    DW_FORM_block4 = 0x04,
    DW_FORM_data2 = 0x05,
    DW_FORM_data4 = 0x06,
    DW_FORM_data8 = 0x07,
    DW_FORM_string = 0x08,
    DW_FORM_block = 0x09,
    DW_FORM_block1 = 0x0a,
    DW_FORM_data1 = 0x0b,
    DW_FORM_flag = 0x0c,
    DW_FORM_sdata = 0x0d,
    DW_FORM_strp = 0x0e,
    DW_FORM_udata = 0x0f,
    DW_FORM_ref_addr = 0x10,
    DW_FORM_ref1 = 0x11,
    DW_FORM_ref2 = 0x12,
    DW_FORM_ref4 = 0x13,
    DW_FORM_ref8 = 0x14,
    DW_FORM_ref_udata = 0x15,
};

typedef struct {
    Pool *pool;
    Dwarf *dwarf;
    DwarfCursor data; // What is left of the unit.
    uint64_t start, version;
    Map abbreviations; // From each code to the offset of its tag.
} CompileUnit;

static DwarfAttribute number_attribute(uint64_t number) {
    return (DwarfAttribute){.kind = DWARF_NUMBER, .number = number};
}

static DwarfAttribute reference_attribute(uint64_t offset) {
    return (DwarfAttribute){.kind = DWARF_REFERENCE, .number = offset};
}

static DwarfAttribute block_attribute(DwarfCursor *data, uint64_t bytes) {
    return (DwarfAttribute){.kind = DWARF_BLOCK, .block = dwarf_read_block(data, bytes)};
}

static DwarfAttribute text_attribute(DwarfCursor *data) {
    return (DwarfAttribute){.kind = DWARF_TEXT, .text = dwarf_read_string(data)};
}

static DwarfAttribute read_form(CompileUnit *unit, uint64_t form) {
    DwarfCursor *data = &unit->data;
    unsigned address_bytes = unit->dwarf->address_bytes;
    switch (form) {
    case DW_FORM_addr: {
        DwarfAddress address = dwarf_read_address(data, address_bytes);
        return (DwarfAttribute){.kind = DWARF_NUMBER, .text = address.symbol};
    }
    case DW_FORM_block: return block_attribute(data, dwarf_read_leb128(data, false));
    case DW_FORM_block1: return block_attribute(data, dwarf_read_fixed(data, 1));
    case DW_FORM_block2: return block_attribute(data, dwarf_read_fixed(data, 2));
    case DW_FORM_block4: return block_attribute(data, dwarf_read_fixed(data, 4));
    case DW_FORM_flag:
    case DW_FORM_data1: return number_attribute(dwarf_read_fixed(data, 1));
    case DW_FORM_data2: return number_attribute(dwarf_read_fixed(data, 2));
    case DW_FORM_data4: return number_attribute(dwarf_read_fixed(data, 4));
    case DW_FORM_data8: return number_attribute(dwarf_read_fixed(data, 8));
    case DW_FORM_sdata:
    case DW_FORM_udata: return number_attribute(dwarf_read_leb128(data, form == DW_FORM_sdata));
    case DW_FORM_string: return text_attribute(data);
    case DW_FORM_strp: {
        DwarfCursor text = dwarf_cursor(&unit->dwarf->sections->strings, dwarf_read_fixed(data, 4));
        return text_attribute(&text);
    }
    case DW_FORM_ref_addr:
        return reference_attribute(dwarf_read_fixed(data, unit->version == 2 ? address_bytes : 4));
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
        return reference_attribute(unit->start +
                                   dwarf_read_fixed(data, 1U << (form - DW_FORM_ref1)));
    case DW_FORM_ref_udata:
        return reference_attribute(unit->start + dwarf_read_leb128(data, false));
    default: data->failed = true; return (DwarfAttribute){0};
    }
}

// An abbreviation is a code, a tag, whether there are children, and a name and a form for each
// attribute. Zeros end the attributes, and the table.
static void index_abbreviations(CompileUnit *unit, uint64_t offset) {
    DwarfCursor table = dwarf_cursor(&unit->dwarf->sections->abbreviations, offset);
    for (uint64_t code; (code = dwarf_read_leb128(&table, false)) != 0;) {
        map_put(&unit->abbreviations, &code, sizeof code, table.at);
        dwarf_read_leb128(&table, false);
        dwarf_read_fixed(&table, 1);
        while (dwarf_read_leb128(&table, false) != 0)
            dwarf_read_leb128(&table, false);
        dwarf_read_leb128(&table, false);
    }
    unit->data.failed |= table.failed;
}

// Gives whether children follow.
static bool read_entry(CompileUnit *unit, uint64_t abbreviation) {
    DwarfCursor shape = dwarf_cursor(&unit->dwarf->sections->abbreviations, abbreviation);
    DwarfEntry entry = {.tag = dwarf_read_leb128(&shape, false)};
    bool has_children = dwarf_read_fixed(&shape, 1) != 0;
    for (uint64_t name; !unit->data.failed && (name = dwarf_read_leb128(&shape, false)) != 0;) {
        VEC_PUSH(unit->pool, &entry.attributes, read_form(unit, dwarf_read_leb128(&shape, false)));
        VEC_LAST(&entry.attributes)->name = name;
    }
    VEC_PUSH(unit->pool, &unit->dwarf->entries, entry);
    return has_children;
}

static bool read_unit(CompileUnit *unit) {
    Dwarf *dwarf = unit->dwarf;
    DwarfCursor *data = &unit->data;
    unit->version = dwarf_read_fixed(data, 2);
    index_abbreviations(unit, dwarf_read_fixed(data, 4));
    if (unit->version < 2 || unit->version > 3 || dwarf_read_fixed(data, 1) != dwarf->address_bytes)
        return false;
    IndexList parents = {0};
    // The end of the unit also ends whatever is still open.
    while (dwarf_has_more(data) || (!data->failed && parents.count > 0)) {
        uint64_t offset = data->at,
                 code = dwarf_has_more(data) ? dwarf_read_leb128(data, false) : 0;
        const uint64_t *abbreviation = map_find(&unit->abbreviations, &code, sizeof code);
        if (abbreviation) {
            map_put(&dwarf->offsets, &offset, sizeof offset, dwarf->entries.count);
            if (read_entry(unit, *abbreviation))
                VEC_PUSH(unit->pool, &parents, dwarf->entries.count - 1);
        } else if (code != 0) {
            return false;
        } else if (parents.count > 0) {
            uint32_t parent = parents.items[--parents.count];
            dwarf->entries.items[parent].descendants = dwarf->entries.count - parent - 1;
        }
    }
    return !data->failed;
}

const Dwarf *dwarf_read(Pool *pool, const PtxFile *file) {
    Dwarf *dwarf = NEW(pool, Dwarf);
    *dwarf = (Dwarf){dwarf_assemble_sections(pool, file), file->address_bits == 64 ? 8 : 4,
                     .offsets.pool = pool};
    if (!dwarf->sections)
        return NULL;
    for (DwarfCursor info = dwarf_cursor(&dwarf->sections->info, 0); dwarf_has_more(&info);) {
        CompileUnit unit = {pool, dwarf, .start = info.at, .abbreviations.pool = pool};
        unit.data = dwarf_read_block(&info, dwarf_read_fixed(&info, 4));
        if (!read_unit(&unit))
            return NULL;
    }
    return dwarf;
}

DwarfAttribute dwarf_own_attribute(const DwarfEntry *entry, DwarfAttributeName name) {
    VEC_FOR_EACH (attribute, &entry->attributes)
        if (attribute->name == name)
            return *attribute;
    return (DwarfAttribute){0};
}

static const DwarfEntry *referred_to(const Dwarf *dwarf, DwarfAttribute reference) {
    const uint64_t *index = map_find(&dwarf->offsets, &reference.number, sizeof reference.number);
    return index && reference.kind == DWARF_REFERENCE ? &dwarf->entries.items[*index] : NULL;
}

DwarfAttribute dwarf_attribute(const Dwarf *dwarf, const DwarfEntry *entry,
                               DwarfAttributeName name) {
    DwarfAttribute found = {0};
    for (int depth = 0; entry && found.kind == DWARF_ABSENT && depth < DWARF_MAX_DEPTH; depth++) {
        found = dwarf_own_attribute(entry, name);
        DwarfAttribute origin = dwarf_own_attribute(entry, DW_AT_abstract_origin);
        entry = referred_to(dwarf, origin.kind != DWARF_ABSENT
                                       ? origin
                                       : dwarf_own_attribute(entry, DW_AT_specification));
    }
    return found;
}

const char *dwarf_name(const Dwarf *dwarf, const DwarfEntry *entry) {
    DwarfAttribute name = dwarf_attribute(dwarf, entry, DW_AT_name);
    return name.kind == DWARF_TEXT && name.text[0] ? name.text : NULL;
}

const DwarfEntry *dwarf_type_of(const Dwarf *dwarf, const DwarfEntry *entry) {
    return referred_to(dwarf, dwarf_attribute(dwarf, entry, DW_AT_type));
}
