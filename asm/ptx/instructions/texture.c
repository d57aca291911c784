// Textures and surfaces. The machine has no unit for them, so these call the functions in
// textures/library.s, once for each channel that the kernel goes on to use.
#include "asm/ptx/instructions/access.h"

enum { AXES = 3, CHANNELS = 4, MAX_LIBRARY_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    unsigned axes;
    bool is_layered, is_cube;
} Geometry;

static const Geometry geometries[] = {{"1d", 1, false, false}, {"2d", 2, false, false},
                                      {"3d", 3, false, false}, {"a1d", 1, true, false},
                                      {"a2d", 2, true, false}, {"cube", 3, false, true},
                                      {"acube", 3, true, true}};

// An operand such as [handle, {layer, x, y, unused}].
typedef struct {
    const Geometry *geometry;
    Operand handle;
    Operand coordinates[AXES + 1]; // The layer follows the axes, and then zeros.
} Lookup;

static Operand call_library(Lowering *lowering, const char *name, bool has_result,
                            const Operand arguments[MAX_LIBRARY_ARGUMENTS]) {
    Op call = {OP_CALL, .text = name,
               .list =
                   pool_copy(lowering->pool, arguments, sizeof(Operand[MAX_LIBRARY_ARGUMENTS]))};
    while (call.list_count < MAX_LIBRARY_ARGUMENTS &&
           arguments[call.list_count].kind != OPERAND_NONE)
        call.list_count++;
    lowering->translation->uses_textures = true;
    return has_result ? add_value(lowering, call, 1) : add_op(lowering, call)->dest;
}

#define CALL(lowering, name, has_result, ...)                                                      \
    call_library(lowering, ".Ltexture." name, has_result,                                          \
                 (Operand[MAX_LIBRARY_ARGUMENTS]){__VA_ARGS__})

static Operand read_handle(Lowering *lowering, const Term *term) {
    Operand handle = narrow_pointer(lowering, read_pointer(lowering, term));
    if (is_name(handle))
        lowering->routine->names.items[handle.index].is_pointer = true;
    return handle;
}

// False if the instruction has been reported.
static bool take_lookup(Lowering *lowering, const Term *term, Type type, Lookup *lookup) {
    const Geometry *geometry = NULL;
    for (size_t i = 0; i < COUNT_OF(geometries) && !geometry; i++)
        if (take_modifier(lowering, geometries[i].name))
            geometry = &geometries[i];
    if (!geometry || term->kind != TERM_ADDRESS || term->items.count != 2) {
        lower_refuse(lowering, NULL);
        return false;
    }
    const Term *given = &term->items.items[1];
    size_t count = given->kind == TERM_VECTOR ? given->items.count : 1;
    if (count < geometry->axes + geometry->is_layered) {
        lower_error(lowering, given->span, "too few coordinates for .%s", geometry->name);
        return false;
    }
    given = vector_terms(lowering, given, count);
    *lookup = (Lookup){geometry, .handle = read_handle(lowering, &term->items.items[0])};
    for (unsigned i = 0; i <= AXES; i++)
        lookup->coordinates[i] =
            i < geometry->axes ? read_term(lowering, &given[geometry->is_layered + i], type)
            : i == geometry->axes && geometry->is_layered ? read_term(lowering, given, TYPE_U32)
                                                          : number(0);
    return !lowering->failed;
}

static unsigned rank_of(const Geometry *geometry) {
    return geometry->is_cube ? AXES : geometry->axes + geometry->is_layered;
}

static Operand sample(Lowering *lowering, const Lookup *lookup, unsigned channel, int corner) {
    const Operand *at = lookup->coordinates;
    Operand wants_float = number(lowering->types[0]->family == PTX_FLOAT);
    if (lowering->types[1]->family != PTX_FLOAT)
        return CALL(lowering, "fetch", true, lookup->handle, number(channel), wants_float, at[0]);
    if (lookup->geometry->is_cube)
        return CALL(lowering, "cube", true, lookup->handle, number(channel), wants_float,
                    number(corner), at[3], at[0], at[1], at[2]);
    return CALL(lowering, "sample", true, lookup->handle, number(channel), wants_float,
                number(corner), number(lookup->geometry->axes), at[0], at[1], at[2]);
}

static bool is_used(Lowering *lowering, const Term *dest) {
    const PtxRegister *found = find_register(lowering, lowering->statement->scope, dest);
    return found && found->reads > 0;
}

// `gathered` is the channel of which tld4 takes four texels, or -1 for the four channels of tex.
static void read_texture(Lowering *lowering, size_t operands, int gathered) {
    static const int corners[CHANNELS] = {2, 3, 1, 0}; // Anticlockwise, from the lower left.
    Lookup lookup;
    if (!expect_shape(lowering, 2, operands) ||
        !take_lookup(lowering, term_at(lowering, 1), lowering->types[1]->element, &lookup))
        return;
    const PtxType *type = lowering->types[0];
    unsigned rank = lowering->types[1]->family == PTX_FLOAT ? rank_of(lookup.geometry) : 0;
    if (!take_modifier(lowering, "v4") || type->bits != 32 || type->count != 1 ||
        lowering->types[1]->bits != 32 || (rank == 0 && rank_of(lookup.geometry) > 1)) {
        lower_refuse(lowering, NULL);
        return;
    }
    const Term *result = term_at(lowering, 0);
    const Term *pair = result->kind == TERM_PAIR ? result->items.items : NULL;
    const Term *dests = vector_terms(lowering, pair ? pair : result, CHANNELS);
    if (!dests)
        return;
    unsigned channels = gathered + 1;
    for (unsigned i = 0; gathered < 0 && i < CHANNELS; i++)
        channels = is_used(lowering, &dests[i]) ? i + 1 : channels;
    // With -G all four channels are stored, whether they are wanted or not.
    if (gathered < 0 && lowering->file->is_debug)
        channels = 1;
    CALL(lowering, "check", false, lookup.handle, number(rank), number(channels));
    Operand values[CHANNELS];
    for (unsigned i = 0; i < CHANNELS; i++)
        values[i] = !is_used(lowering, &dests[i]) ? number(0)
                    : gathered < 0                ? sample(lowering, &lookup, i, -1)
                                                  : sample(lowering, &lookup, gathered, corners[i]);
    write_terms(lowering, dests, CHANNELS, type->element, values);
    if (pair) // It says that the texel is in memory, as all are.
        write_term(lowering, &pair[1], TYPE_U32, number(1));
}

// A texture has one level of detail, so every level and gradient leads to that.
void lower_tex(Lowering *lowering) {
    int detail = take_choice(lowering, "base level grad");
    read_texture(lowering, 2 + (detail > 0 ? detail : 0), -1);
}

void lower_tld4(Lowering *lowering) {
    int channel = take_choice(lowering, "r g b a");
    if (channel < 0)
        lower_refuse(lowering, NULL);
    else
        read_texture(lowering, 2, channel);
}

void lower_txq(Lowering *lowering) {
    enum { SIZES_OFFSET = 16 }; // In the descriptor.
    int axis = take_choice(lowering, "width height depth");
    if (axis < 0 || !expect_shape(lowering, 1, 2)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand handle =
        narrow_pointer(lowering, read_address_in(lowering, PTX_GENERIC, term_at(lowering, 1)));
    CALL(lowering, "check", false, handle, number(0), number(0));
    write_term(lowering, term_at(lowering, 0), TYPE_U32,
               add_load(lowering, PTX_CONSTANT, TYPE_U32,
                        offset_address(lowering, handle, SIZES_OFFSET + 4 * axis)));
}

// Where an operand such as [surface, {x, y}] leads, or 0 if the access is to be skipped.
static Operand surface_address(Lowering *lowering, const Term *term, unsigned bytes) {
    int policy = take_choice(lowering, "trap clamp zero");
    Lookup lookup;
    if (!take_modifier(lowering, "b"))
        lower_refuse(lowering, NULL);
    if (!take_lookup(lowering, term, TYPE_I32, &lookup))
        return number(0);
    if (lookup.geometry->is_cube)
        lower_refuse(lowering, NULL);
    const Operand *at = lookup.coordinates;
    CALL(lowering, "check", false, lookup.handle, number(rank_of(lookup.geometry)), number(0));
    return CALL(lowering, "locate", true, lookup.handle, number(bytes),
                number(policy < 0 ? 0 : policy), at[0], at[1], at[2]);
}

void lower_suld(Lowering *lowering) {
    MemoryAccess access;
    Operand words[MAX_ACCESS_WORDS], loaded[MAX_ACCESS_WORDS];
    const Term *dests = take_values(lowering, 0, &access);
    if (!dests)
        return;
    Operand address = surface_address(lowering, term_at(lowering, 1), access.bytes);
    Operand outside = routine_new_label(lowering->routine);
    for (unsigned i = 0; 4 * i < access.bytes; i++)
        words[i] = in_register(lowering, number(0));
    add_branch(lowering, address, true, outside);
    load_words(lowering, &access, address, loaded);
    for (unsigned i = 0; 4 * i < access.bytes; i++)
        add_copy(lowering, words[i], loaded[i]);
    add_label(lowering, outside);
    write_elements(lowering, &access, dests, words, false);
}

void lower_sust(Lowering *lowering) {
    MemoryAccess access;
    Operand words[MAX_ACCESS_WORDS];
    const Term *sources = take_values(lowering, 1, &access);
    if (!sources)
        return;
    read_elements(lowering, &access, sources, words);
    Operand address = surface_address(lowering, term_at(lowering, 0), access.bytes);
    Operand outside = routine_new_label(lowering->routine);
    add_branch(lowering, address, true, outside);
    store_words(lowering, &access, address, words);
    add_label(lowering, outside);
}
