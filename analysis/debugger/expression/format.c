// Shows values. A format changes how the bits are read, and never converts them.
#include "analysis/debugger/expression/tree.h"
#include "isa/values.h"
#include "support/arith.h"

#include <inttypes.h>

enum { ARRAY_ELEMENTS_SHOWN = 200, SLICE_ELEMENTS_SHOWN = 1 << 20 };

static void add_binary(uint64_t bits, Text *text) {
    for (int bit = bits ? 63 - __builtin_clzll(bits) : 0; bit >= 0; bit--)
        text_add_char(text, bits >> bit & 1 ? '1' : '0');
}

static void add_character(uint8_t byte, Text *text) {
    if (byte >= ' ' && byte <= '~')
        text_printf(text, "%u '%c'", byte, byte);
    else
        text_printf(text, "%u '\\%03o'", byte, byte);
}

void format_bits(Type type, uint64_t bits, char format, Text *text) {
    unsigned width = type_table[type].bits;
    uint64_t raw = bits & UINT64_MAX >> (64 - width), sign = UINT64_C(1) << (width - 1);
    switch (format) {
    case 'd': text_printf(text, "%" PRId64, (int64_t)((raw ^ sign) - sign)); break;
    case 'u': text_printf(text, "%" PRIu64, raw); break;
    case 'x': text_printf(text, "0x%" PRIx64, raw); break;
    case 'z': text_printf(text, "0x%0*" PRIx64, (int)width / 4, raw); break;
    case 'a': text_printf(text, "0x%08" PRIx64, raw); break;
    case 'o': text_printf(text, "%#" PRIo64, raw); break;
    case 't': add_binary(raw, text); break;
    case 'c': add_character((uint8_t)raw, text); break;
    default:
        if (format == 'f' && !type_table[type].is_float && width >= 16)
            type = width == 64 ? TYPE_F64 : width == 32 ? TYPE_F32 : TYPE_F16;
        value_format(type, type_table[type].is_float ? raw : bits, text);
    }
}

typedef struct {
    const Program *program;
    const Viewpoint *viewpoint;
    char format;
    uint64_t left; // How many more elements may be shown.
    Text *text;
    Diagnostics *diagnostics;
} Formatter;

static const Structure *structure_of(const Program *program, const SourceType *type) {
    return source_type_is_structure(type) && type->rank == 0
               ? &program->structures.items[type->structure - 1]
               : NULL;
}

static Storage part_of(Storage whole, uint64_t offset, uint64_t bytes) {
    whole.start += (uint32_t)offset;
    whole.offset += (uint32_t)offset;
    whole.bytes = (uint32_t)bytes;
    return whole;
}

static void add_scalar(const Formatter *formatter, const SourceType *type, const uint8_t *bytes) {
    Type scalar = !type->pointers ? type->scalar : type->has_wide_pointers ? TYPE_U64 : TYPE_U32;
    format_bits(scalar, element_read(scalar, bytes, 0),
                !formatter->format && type->pointers ? 'a' : formatter->format, formatter->text);
}

static void add_brackets(const SourceType *array, uint64_t element, char bracket, Text *text) {
    uint64_t span = 1;
    for (unsigned i = array->rank; i-- > 0 && element % (span *= array->dimensions[i]) == 0;)
        text_add_char(text, bracket);
}

static bool add_value(Formatter *formatter, const SourceType *type, Storage storage);

static bool add_array(Formatter *formatter, const SourceType *array, Storage storage) {
    Text *text = formatter->text;
    SourceType element = *array;
    element.rank = 0;
    uint64_t count = source_type_elements(array), size = size_of(formatter->program, element);
    uint64_t scalars = source_type_is_structure(array) ? 0 : min_u64(count, formatter->left), i = 0;
    Storage shown = part_of(storage, 0, scalars * size);
    uint8_t *bytes = pool_alloc(text->pool, shown.bytes, 1);
    bool is_read = storage_read(&shown, formatter->viewpoint, bytes, formatter->diagnostics);
    for (; is_read && i < count && formatter->left > 0; i++) {
        text_add(text, i > 0 ? ", " : "");
        add_brackets(array, i, '[', text);
        formatter->left -= scalars > 0;
        if (scalars)
            add_scalar(formatter, &element, bytes + i * size);
        else
            is_read = add_value(formatter, &element, part_of(storage, i * size, size));
        add_brackets(array, i + 1, ']', text);
    }
    if (count == 0)
        text_add(text, "[]");
    if (is_read && i < count)
        text_printf(text, "%s... and %" PRIu64 " more", i > 0 ? ", " : "", count - i);
    pool_free(bytes);
    return is_read;
}

static bool add_value(Formatter *formatter, const SourceType *type, Storage storage) {
    if (type->rank > 0)
        return add_array(formatter, type, storage);
    const Structure *structure = structure_of(formatter->program, type);
    formatter->left -= formatter->left > 0;
    if (!structure) {
        uint8_t bytes[8];
        if (!storage_read(&storage, formatter->viewpoint, bytes, formatter->diagnostics))
            return false;
        add_scalar(formatter, type, bytes);
        return true;
    }
    text_add_char(formatter->text, '{');
    VEC_FOR_EACH (member, &structure->members) {
        text_add(formatter->text, member == structure->members.items ? "" : ", ");
        if (formatter->left == 0) {
            text_add(formatter->text, "...");
            break;
        }
        text_printf(formatter->text, "%s = ", member->name);
        if (!add_value(formatter, &member->type,
                       part_of(storage, member->offset, size_of(formatter->program, member->type))))
            return false;
    }
    text_add_char(formatter->text, '}');
    return true;
}

bool expression_format(const Expression *expression, const Viewpoint *viewpoint, char format,
                       Text *text, Diagnostics *diagnostics) {
    if (!node_is_aggregate(expression)) {
        uint64_t bits;
        if (!node_evaluate(expression, viewpoint, &bits, diagnostics))
            return false;
        format_bits(node_value_type(expression), bits,
                    !format && expression->type.pointers ? 'a' : format, text);
        return true;
    }
    bool is_long = expression->is_slice && !source_type_is_structure(&expression->type);
    Formatter formatter = {expression->program,
                           viewpoint,
                           format,
                           is_long ? SLICE_ELEMENTS_SHOWN : ARRAY_ELEMENTS_SHOWN,
                           text,
                           diagnostics};
    Storage storage;
    size_t start = text->length;
    if (expression_storage(expression, viewpoint, &storage, diagnostics) &&
        add_value(&formatter, &expression->type, storage))
        return true;
    text_truncate(text, start);
    return false;
}

static const Member *member_at(const Program *program, const Structure *structure,
                               uint32_t offset) {
    VEC_FOR_EACH (member, &structure->members)
        if (offset - member->offset < size_of(program, member->type))
            return member;
    return NULL;
}

Scalar expression_scalar_at(const Expression *expression, uint32_t offset, Text *path) {
    const Program *program = expression->program;
    SourceType type = expression->type;
    uint32_t start = 0;
    while (type.rank > 0 || source_type_is_structure(&type)) {
        if (type.rank > 0) {
            type = type_of_row(type);
            uint32_t index = (offset - start) / size_of(program, type);
            start += index * size_of(program, type);
            if (path)
                text_printf(path, "[%u]", index);
            continue;
        }
        const Member *member = member_at(program, structure_of(program, &type), offset - start);
        if (!member)
            return (Scalar){offset, 1, TYPE_COUNT, 0};
        type = member->type;
        start += member->offset;
        if (path)
            text_printf(path, ".%s", member->name);
    }
    if (type.pointers)
        return offset - start < 4 ? (Scalar){start, 4, TYPE_U32, 'a'}
                                  : (Scalar){offset, 1, TYPE_COUNT, 0};
    return (Scalar){start, type_bytes(type.scalar), type.scalar, 0};
}

void expression_add_type(const Expression *expression, Text *text) {
    const SourceType *type = &expression->type;
    text_add(text, type->structure ? expression->program->structures.items[type->structure - 1].name
                                   : type_table[type->scalar].name);
    for (unsigned i = 0; i < type->pointers; i++)
        text_add(text, i == 0 ? " *" : "*");
    for (unsigned i = 0; i < type->rank; i++)
        text_printf(text, "[%u]", type->dimensions[i]);
}

uint32_t expression_length(const Expression *expression) {
    return expression->type.rank > 0 ? expression->type.dimensions[0] : 0;
}

const Structure *expression_structure(const Expression *expression) {
    return structure_of(expression->program, &expression->type);
}

Type expression_element_type(const Expression *expression) {
    return expression->type.scalar;
}
