#include "asm/ptx/dwarf/types.h"

#include "asm/ptx/dwarf/locations.h"
#include "isa/spelling.h"
#include "support/strings.h"

#include <stdio.h>
#include <string.h>

enum { DW_ATE_boolean = 2, DW_ATE_float = 4, DW_ATE_signed = 5, DW_ATE_unsigned = 7 };
enum { DW_ATE_signed_char = 6, DW_ATE_unsigned_char = 8, DW_ATE_UTF = 0x10 };

static uint64_t number_in(const DwarfTypes *types, const DwarfEntry *entry,
                          DwarfAttributeName name) {
    return dwarf_attribute(types->dwarf, entry, name).number;
}

static bool read_scalar(uint64_t encoding, uint64_t bytes, SourceType *type) {
    bool is_float = encoding == DW_ATE_float;
    bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    bool is_unsigned = encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char ||
                       encoding == DW_ATE_boolean || encoding == DW_ATE_UTF;
    if (bytes > 8 || !(is_float ? bytes > 1 : is_signed || is_unsigned))
        return false;
    char name[8];
    int length =
        snprintf(name, sizeof name, "%c%u", is_float ? 'f' : "ui"[is_signed], 8 * (uint8_t)bytes);
    type->scalar = type_named(name, length);
    return type->scalar != TYPE_COUNT;
}

// Its members are read later, so that a long chain of pointers needs no deep recursion.
static bool name_structure(DwarfTypes *types, const DwarfEntry *entry, SourceType *type) {
    const char *given = dwarf_name(types->dwarf, entry), *stem = given ? given : "struct";
    uint64_t bytes = number_in(types, entry, DW_AT_byte_size);
    size_t key = entry - types->dwarf->entries.items;
    if (bytes == 2 && (strcmp(stem, "__half") == 0 || strcmp(stem, "__nv_bfloat16") == 0)) {
        type->scalar = stem[2] == 'h' ? TYPE_F16 : TYPE_BF16;
        return true;
    }
    if (bytes == 0 || bytes > INT32_MAX)
        return false;
    if (!map_find(&types->numbers, &key, sizeof key)) {
        const char *name = stem;
        for (size_t copy = types->structures.count; map_find(&types->names, name, strlen(name));)
            name = pool_printf(types->pool, "%s.%zu", stem, ++copy);
        map_put(&types->names, name, strlen(name), 0);
        VEC_PUSH(types->pool, &types->structures, (Structure){name, .bytes = bytes});
        VEC_PUSH(types->pool, &types->states, (StructureState){.entry = entry});
        map_put(&types->numbers, &key, sizeof key, types->structures.count);
    }
    type->structure = *map_find(&types->numbers, &key, sizeof key);
    return true;
}

static bool add_dimensions(const DwarfTypes *types, const DwarfEntry *array, SourceType *type) {
    FOR_EACH_CHILD (range, array) {
        DwarfAttribute last = dwarf_own_attribute(range, DW_AT_upper_bound);
        uint64_t count =
            last.kind == DWARF_NUMBER ? last.number + 1 : number_in(types, range, DW_AT_count);
        if (range->tag != DW_TAG_subrange_type || type->rank == MAX_DIMENSIONS ||
            count > INT32_MAX || (count == 0 && type->rank > 0))
            return false;
        type->dimensions[type->rank++] = count;
    }
    return array->descendants > 0;
}

static bool read_type(DwarfTypes *types, const DwarfEntry *entry, SourceType *type, int depth);

// A reference shows as a pointer. One to something that a type cannot spell, such as an array or a
// function, is only its number, since indexing it would give wrong values.
static void read_pointer(DwarfTypes *types, const DwarfEntry *pointee, SourceType *type,
                         int depth) {
    SourceType target = {0};
    bool is_wide = types->dwarf->address_bytes == 8;
    if (read_type(types, pointee, &target, depth) && target.rank == 0 &&
        target.pointers < MAX_POINTER_LEVELS) {
        type->scalar = target.scalar;
        type->structure = target.structure;
        type->pointers = target.pointers + 1;
        type->has_wide_pointers = is_wide;
    } else {
        type->scalar = is_wide ? TYPE_U64 : TYPE_U32;
    }
}

// Adds to a type that may have dimensions already.
static bool read_type(DwarfTypes *types, const DwarfEntry *entry, SourceType *type, int depth) {
    if (!entry || entry->tag == DW_TAG_unspecified_type) { // A pointer to void leads to bytes.
        type->scalar = TYPE_U8;
        return true;
    }
    const DwarfEntry *inner = dwarf_type_of(types->dwarf, entry);
    uint64_t bytes = number_in(types, entry, DW_AT_byte_size);
    switch (++depth < DWARF_MAX_DEPTH ? entry->tag : 0) {
    case DW_TAG_base_type: return read_scalar(number_in(types, entry, DW_AT_encoding), bytes, type);
    case DW_TAG_enumeration_type:
        return inner ? read_type(types, inner, type, depth)
                     : read_scalar(DW_ATE_signed, bytes, type);
    case DW_TAG_typedef:
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type: return read_type(types, inner, type, depth);
    case DW_TAG_array_type:
        return inner && add_dimensions(types, entry, type) && read_type(types, inner, type, depth);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: read_pointer(types, inner, type, depth); return true;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: return name_structure(types, entry, type);
    default: return false;
    }
}

bool dwarf_read_type(DwarfTypes *types, const DwarfEntry *variable, SourceType *type) {
    const DwarfEntry *entry = dwarf_type_of(types->dwarf, variable);
    *type = (SourceType){0};
    return entry && entry->tag != DW_TAG_unspecified_type && read_type(types, entry, type, 0) &&
           source_type_bytes(&types->structures, type) <= INT32_MAX;
}

// A later member hides one of the same name, as a class's own hides its base's.
static void put_member(DwarfTypes *types, Structure *structure, Member member) {
    VEC_FOR_EACH (earlier, &structure->members) {
        if (strcmp(earlier->name, member.name) == 0) {
            *earlier = member;
            return;
        }
    }
    VEC_PUSH(types->pool, &structure->members, member);
}

static bool complete_structure(DwarfTypes *types, size_t index, Text *text, int depth);

// Bit fields are left out. The members of a base class or an anonymous union count as the
// structure's own; nvcc writes a base class as a member whose name starts with __b_.
static void read_member(DwarfTypes *types, size_t index, const DwarfEntry *entry, Text *text,
                        int depth) {
    Member member = {.name = dwarf_name(types->dwarf, entry)};
    uint64_t offset;
    if (number_in(types, entry, DW_AT_bit_size) || number_in(types, entry, DW_AT_declaration) ||
        !dwarf_member_offset(entry, &offset) || !dwarf_read_type(types, entry, &member.type))
        return;
    uint64_t bytes = source_type_bytes(&types->structures, &member.type);
    bool is_structure = source_type_is_structure(&member.type);
    if (bytes == 0 || offset > INT32_MAX || offset + bytes > types->structures.items[index].bytes ||
        (is_structure && !complete_structure(types, member.type.structure - 1, text, depth + 1)))
        return;
    member.offset = offset;
    Structure *structures = types->structures.items;
    if (member.name && !starts_with(member.name, "__b_"))
        put_member(types, &structures[index], member);
    else if (is_structure && member.type.rank == 0)
        VEC_FOR_EACH (inner, &structures[member.type.structure - 1].members)
            put_member(types, &structures[index],
                       (Member){inner->name, inner->type, inner->offset + member.offset});
}

// Writes it, after the structures that it contains. False if it is inside itself.
static bool complete_structure(DwarfTypes *types, size_t index, Text *text, int depth) {
    StructureState state = types->states.items[index];
    if (state.is_begun || depth == DWARF_MAX_DEPTH)
        return state.is_complete;
    types->states.items[index].is_begun = true;
    FOR_EACH_CHILD (child, state.entry)
        if (child->tag == DW_TAG_member || child->tag == DW_TAG_inheritance)
            read_member(types, index, child, text, depth);
    spell_structure(&types->structures, index, text);
    types->states.items[index].is_complete = true;
    return true;
}

void dwarf_spell_structures(DwarfTypes *types, Text *text) {
    for (size_t i = 0; i < types->structures.count; i++)
        complete_structure(types, i, text, 0);
}
