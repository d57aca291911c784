// Variables in global, constant and shared memory, with their initial values.
#include "asm/ptx/lower/lower.h"

#include "asm/core/bounds.h"

#include <string.h>

enum { MAX_INITIAL_BYTES = 1 << 26 };

// Functions may each have a variable of one name, but the machine's symbols are one family.
static const char *unused_name(Lowering *lowering, const char *wanted) {
    const char *name = wanted;
    for (unsigned copy = 2; map_find(&lowering->datum_names, name, strlen(name)); copy++)
        name = pool_printf(lowering->pool, "%s.%u", wanted, copy);
    map_put(&lowering->datum_names, name, strlen(name), 0);
    return name;
}

static Operand add_datum(Lowering *lowering, Datum datum) {
    datum.name = unused_name(lowering, datum.name);
    datum.initial.pool = lowering->pool;
    VEC_PUSH(lowering->pool, &lowering->translation->data, datum);
    return (Operand){OPERAND_VARIABLE, 1, .index = lowering->translation->data.count - 1};
}

Operand own_variable(Lowering *lowering, const char *name, PtxSpace space, uint64_t bytes) {
    const uint64_t *index = map_find(&lowering->own_variables, name, strlen(name));
    if (index)
        return (Operand){OPERAND_VARIABLE, 1, .index = *index};
    map_put(&lowering->own_variables, name, strlen(name), lowering->translation->data.count);
    return add_datum(lowering, (Datum){name, space, TYPE_U32, bytes, .is_array = bytes > 4});
}

const char *string_at(const Lowering *lowering, Operand address) {
    if (address.kind != OPERAND_VARIABLE)
        return NULL;
    const Datum *datum = &lowering->translation->data.items[address.index];
    bool is_literal = datum->initial.length > 0 || strncmp(datum->name, ".L", 2) == 0;
    if (type_bytes(datum->type) != 1 || !is_literal || address.bits > datum->initial.length)
        return NULL;
    return text_string(&datum->initial) + address.bits;
}

// Every file has its own $str and __unnamed_1, and its own copies of the C++ functions in a header.
// They must not clash when files are put together.
const char *symbol_name(const Lowering *lowering, const PtxDeclaration *declared) {
    const char *name = declared->name;
    bool is_compilers =
        name[0] == '$' || strncmp(name, "__", 2) == 0 || strncmp(name, "_$", 2) == 0;
    bool is_copy = declared->function && strncmp(name, "_Z", 2) == 0;
    if ((is_compilers || is_copy) && !declared->is_visible && !declared->is_extern)
        return pool_printf(lowering->pool, ".L%s", name);
    return name;
}

static void declare_datum(Lowering *lowering, const PtxDeclaration *declared) {
    Binding *binding = &lowering->bindings[declared->index];
    const PtxType *type = declared->type;
    if (declared->is_texture) { // It is bound by declaring it again, with texture().
        binding->symbol = add_datum(lowering, (Datum){declared->name, PTX_GLOBAL, TYPE_U32,
                                                      4 * TEXTURE_WORDS, .is_array = true});
        return;
    }
    if (!type || type->family & (PTX_TINY | PTX_PREDICATE)) {
        binding->missing = "its type has no translation";
        return;
    }
    binding->symbol = add_datum(
        lowering, (Datum){symbol_name(lowering, declared), declared->space,
                          type->count == 2 ? TYPE_U32 : type->element, ptx_declared_bytes(declared),
                          .is_array = declared->rank > 0 || declared->vector > 1,
                          .is_extern = declared->is_extern, .is_untyped = type->family == PTX_BITS,
                          .declared_name = declared->name, .alignment = declared->alignment});
}

typedef struct {
    Lowering *lowering;
    const PtxDeclaration *declared;
    Datum *datum;
} Initializer;

static void append_element(Datum *datum, uint64_t bits) {
    for (unsigned i = 0; i < type_bytes(datum->type); i++)
        text_add_char(&datum->initial, (char)(bits >> 8 * i));
}

static void add_address(const Initializer *initializer, const Term *term) {
    Lowering *lowering = initializer->lowering;
    Datum *datum = initializer->datum;
    uint64_t unused;
    const PtxDeclaration *target =
        ptx_look_up(lowering->file, initializer->declared->scope, term, &unused);
    if (!target) {
        diag_error(lowering->diagnostics, term->span, "'%s' is not declared", term->name);
        return;
    }
    // An address that is given byte by byte is written whole, where its first byte is.
    DatumAddress address = {datum->initial.length, lowering->bindings[target->index].symbol};
    address.symbol.bits = term->bits;
    if (term->byte_mask > 0xff)
        return;
    if (address.symbol.kind == OPERAND_NONE)
        datum->missing = "its initial value holds the address of something that is not defined";
    else if (address.offset % 4 != 0 || (!term->byte_mask && type_bytes(datum->type) < 4))
        datum->missing = "its initial value holds an address that is not aligned";
    else
        VEC_PUSH(lowering->pool, &datum->addresses, address);
}

static void add_initial(const Initializer *initializer, const Term *term, unsigned depth) {
    Datum *datum = initializer->datum;
    const PtxDeclaration *declared = initializer->declared;
    size_t start = datum->initial.length;
    if (term->kind == TERM_VECTOR) {
        VEC_FOR_EACH (item, &term->items)
            add_initial(initializer, item, depth + 1);
        // A short row is filled out with zeros.
        uint64_t row = depth > 0 && depth < declared->rank ? declared->strides[depth - 1] : 0;
        while (datum->initial.length - start < row * declared->vector * type_bytes(datum->type) &&
               datum->initial.length < MAX_INITIAL_BYTES)
            append_element(datum, 0);
    } else if (term->kind == TERM_NAME) {
        add_address(initializer, term);
        append_element(datum, 0);
    } else if (term->kind == TERM_INTEGER || term->kind == TERM_F32 || term->kind == TERM_F64) {
        append_element(datum, literal_bits(term, datum->type));
    } else {
        diag_error(initializer->lowering->diagnostics, term->span,
                   "expected a number, an address or a list of them in braces");
    }
}

static void initialize(Lowering *lowering, const PtxDeclaration *declared, Datum *datum) {
    if (declared->initial.kind != TERM_NONE && declared->space == PTX_SHARED)
        diag_error(lowering->diagnostics, declared->span, "shared memory has no initial value");
    else if (declared->initial.kind != TERM_NONE)
        add_initial(&(Initializer){lowering, declared, datum}, &declared->initial, 0);
    if (declared->rows == 0)
        datum->bytes = datum->initial.length;
    if (datum->initial.length >= MAX_INITIAL_BYTES)
        datum->missing = "its initial value is too large";
    else if (datum->initial.length > datum->bytes)
        diag_error(lowering->diagnostics, declared->span, "'%s' has more values than room for them",
                   declared->name);
    if (datum->bytes == 0 && datum->space != PTX_SHARED && !datum->is_extern)
        datum->missing = "it has no size";
}

// A variable that holds the address of one with no translation has none either.
static bool spread_missing(Translation *translation) {
    bool changed = false;
    VEC_FOR_EACH (datum, &translation->data) {
        VEC_FOR_EACH (address, &datum->addresses) {
            if (!datum->missing && address->symbol.kind == OPERAND_VARIABLE &&
                translation->data.items[address->symbol.index].missing) {
                datum->missing = "it points to a variable that has no translation";
                changed = true;
            }
        }
    }
    return changed;
}

static Datum *datum_of(const Lowering *lowering, const PtxDeclaration *declared) {
    Operand symbol = lowering->bindings[declared->index].symbol;
    return symbol.kind == OPERAND_VARIABLE ? &lowering->translation->data.items[symbol.index]
                                           : NULL;
}

void lower_variables(Lowering *lowering) {
    const DeclarationList *declarations = &lowering->file->declarations;
    VEC_FOR_EACH (declared, declarations)
        if ((*declared)->space >= PTX_SHARED)
            declare_datum(lowering, *declared);
    VEC_FOR_EACH (declared, declarations)
        if (datum_of(lowering, *declared))
            initialize(lowering, *declared, datum_of(lowering, *declared));
    while (spread_missing(lowering->translation))
        continue;
    VEC_FOR_EACH (declared, declarations) {
        const Datum *datum = datum_of(lowering, *declared);
        if (datum && datum->missing)
            lowering->bindings[(*declared)->index] = (Binding){.missing = datum->missing};
    }
}
