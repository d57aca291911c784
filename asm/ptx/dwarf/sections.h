// The bytes of a PTX file's .debug_* sections, and a cursor that reads DWARF's encodings from them.
#ifndef ASM_PTX_DWARF_SECTIONS_H
#define ASM_PTX_DWARF_SECTIONS_H

#include "asm/ptx/syntax/tree.h"

// PTX has no addresses yet, so DWARF names a label or a variable wherever it would give one.
typedef struct {
    const char *symbol; // NULL for a plain number.
    uint64_t number;
} DwarfAddress;

typedef struct {
    Text bytes;
    Map symbols; // From an offset to an index in `names`. The bytes there hold the addend.
    WordList names;
} DwarfSection;

typedef struct {
    DwarfSection info, abbreviations, strings, locations, ranges;
} DwarfSections;

// NULL if the text of one is malformed.
const DwarfSections *dwarf_assemble_sections(Pool *pool, const PtxFile *file);

// A read past `end` gives zero and sets `failed`, so a run of reads needs only one check.
typedef struct {
    const DwarfSection *section;
    uint64_t at, end;
    bool failed;
} DwarfCursor;

DwarfCursor dwarf_cursor(const DwarfSection *section, uint64_t at);
bool dwarf_has_more(const DwarfCursor *cursor);
uint64_t dwarf_read_fixed(DwarfCursor *cursor, unsigned bytes);
uint64_t dwarf_read_leb128(DwarfCursor *cursor, bool is_signed);
DwarfAddress dwarf_read_address(DwarfCursor *cursor, unsigned bytes);
const char *dwarf_read_string(DwarfCursor *cursor);
// Steps over some bytes, and gives a cursor for just those.
DwarfCursor dwarf_read_block(DwarfCursor *cursor, uint64_t bytes);

#endif
