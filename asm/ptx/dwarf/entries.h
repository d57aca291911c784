// The tree of debugging information entries in .debug_info. The numbers are those of the DWARF
// standard, of which PTX compilers write version 2.
#ifndef ASM_PTX_DWARF_ENTRIES_H
#define ASM_PTX_DWARF_ENTRIES_H

#include "asm/ptx/dwarf/sections.h"

enum {
    DW_TAG_array_type = 0x01,
    DW_TAG_class_type = 0x02,
    DW_TAG_enumeration_type = 0x04,
    DW_TAG_formal_parameter = 0x05,
    DW_TAG_lexical_block = 0x0b,
    DW_TAG_member = 0x0d,
    DW_TAG_pointer_type = 0x0f,
    DW_TAG_reference_type = 0x10,
    DW_TAG_structure_type = 0x13,
    DW_TAG_typedef = 0x16,
    DW_TAG_union_type = 0x17,
    DW_TAG_inheritance = 0x1c,
    DW_TAG_inlined_subroutine = 0x1d,
    DW_TAG_subrange_type = 0x21,
    DW_TAG_base_type = 0x24,
    DW_TAG_const_type = 0x26,
    DW_TAG_subprogram = 0x2e,
    DW_TAG_variable = 0x34,
    DW_TAG_volatile_type = 0x35,
    DW_TAG_restrict_type = 0x37,
    DW_TAG_unspecified_type = 0x3b,
    DW_TAG_rvalue_reference_type = 0x42,
};

typedef enum {
    DW_AT_location = 0x02,
    DW_AT_name = 0x03,
    DW_AT_byte_size = 0x0b,
    DW_AT_bit_size = 0x0d,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_const_value = 0x1c,
    DW_AT_upper_bound = 0x2f,
    DW_AT_abstract_origin = 0x31,
    DW_AT_count = 0x37,
    DW_AT_data_member_location = 0x38,
    DW_AT_decl_file = 0x3a,
    DW_AT_decl_line = 0x3b,
    DW_AT_declaration = 0x3c,
    DW_AT_encoding = 0x3e,
    DW_AT_specification = 0x47,
    DW_AT_type = 0x49,
    DW_AT_ranges = 0x55,
} DwarfAttributeName;

typedef struct {
    uint64_t name;
    enum { DWARF_ABSENT, DWARF_NUMBER, DWARF_TEXT, DWARF_BLOCK, DWARF_REFERENCE } kind;
    uint64_t number;  // Or the offset of the entry that it refers to.
    const char *text; // Or the symbol of an address.
    DwarfCursor block;
} DwarfAttribute;

typedef struct {
    uint64_t tag;
    size_t descendants; // They are the entries that follow it.
    VEC(DwarfAttribute) attributes;
} DwarfEntry;

typedef struct {
    const DwarfSections *sections;
    unsigned address_bytes;
    VEC(DwarfEntry) entries;
    Map offsets; // To indexes in `entries`.
} Dwarf;

// How deeply scopes and types are followed, since malformed ones may contain themselves.
enum { DWARF_MAX_DEPTH = 64 };

// NULL if it is malformed.
const Dwarf *dwarf_read(Pool *pool, const PtxFile *file);

#define FOR_EACH_CHILD(child, entry)                                                               \
    for (const DwarfEntry *child = (entry) + 1; child <= (entry) + (entry)->descendants;           \
         child += 1 + child->descendants)

// The entry's own attribute, which may be DWARF_ABSENT.
DwarfAttribute dwarf_own_attribute(const DwarfEntry *entry, DwarfAttributeName name);
// The same, but an entry also has the attributes of the declaration that it is an instance of.
DwarfAttribute dwarf_attribute(const Dwarf *dwarf, const DwarfEntry *entry,
                               DwarfAttributeName name);
// These give NULL if there is none.
const char *dwarf_name(const Dwarf *dwarf, const DwarfEntry *entry);
const DwarfEntry *dwarf_type_of(const Dwarf *dwarf, const DwarfEntry *entry);

#endif
